/* The reduction of a Hermitian member that has many multiprocessors to itself. Each block of
 * threads keeps some of its columns, in shared memory as far as that reaches, and the blocks meet
 * only once in a step. They exchange their entries of A u and of the next row; from those each of
 * them makes the next reflector for itself. One pass over its columns then applies the last
 * reflector and multiplies by the next. */
#include "codelets/cuda/blocked/panel.cuh"
#include "codelets/cuda/blocked/stages.cuh"
#include "codelets/cuda/mailbox.cuh"

namespace
{

/* For column j. Steps take turns at two of these, since no block can be two steps ahead. */
template <typename T> struct Post {
    Letter<T> product, in_next_row;
};

struct Spread {
    Reflectors q;
    members diagonals, mail;
    int slots, kept; /* a block's columns, and how many of the last lie in shared memory */
};

/* A thread has the same few rows of every column and vector. Column j is in slot j / blocks of
 * block j % blocks. The reflector that is still to be applied takes v w^H + w v^H from the matrix.
 */
template <typename T, int ROWS> struct Share {
    static constexpr int WIDTH = Group<T>::WIDTH;
    const Spread &s;
    int n, blocks;
    T *sums, *own_v, *own_w, *columns;
    T v[ROWS] = {}, w[ROWS] = {};

    __device__ Share(const Spread &s, T *shared)
        : s(s), n(s.q.count), blocks(static_cast<int>(gridDim.x)), sums(shared),
          own_v(sums + all_warps() * (s.slots + WIDTH)), own_w(own_v + s.slots),
          columns(own_w + s.slots)
    {
    }

    __device__ static int row(int r)
    {
        return own_thread() + r * all_threads();
    }

    __device__ int own_slots() const
    {
        return (n - own_block() + blocks - 1) / blocks;
    }

    __device__ T *in_memory(int slot) const
    {
        return &Columns<T>(s.q.v)(0, own_block() + slot * blocks);
    }

    __device__ T *column(int slot) const
    {
        const int place = slot - (s.slots - s.kept);
        return place >= 0 ? columns + place * s.q.v.rows : in_memory(slot);
    }

    __device__ Post<T> *mail(int k) const
    {
        return reinterpret_cast<Post<T> *>(own_member<int>(s.mail)) + k % 2 * n;
    }

    __device__ void load()
    {
        for (int slot = max(0, s.slots - s.kept); slot < own_slots(); slot++)
            FOR_EACH(r, ROWS)
                if (row(r) < n)
                    column(slot)[row(r)] = in_memory(slot)[row(r)];
        for (int slot = own_thread(); slot < s.slots; slot += all_threads())
            own_v[slot] = own_w[slot] = T();
    }

    /* Over the slots from `first` on, which have the columns after k. */
    __device__ void pass(int k, int first, int end, const T (&u)[ROWS])
    {
#pragma unroll 1
        for (int group = first; group < end; group += WIDTH) {
            T products[WIDTH] = {};
            FOR_EACH(r, ROWS) {
                if (row(r) <= k || row(r) >= n)
                    continue;
                T entries[WIDTH];
                FOR_GROUP(j)
                    entries[j] = column(min(group + j, end - 1))[row(r)];
                FOR_GROUP(j) {
                    const int slot = min(group + j, end - 1);
                    entries[j] = minus_product(minus_product(entries[j], v[r], own_w[slot]), w[r],
                                               own_v[slot]);
                    products[j] = plus_product(products[j], conjugate(entries[j]), u[r]);
                }
                FOR_GROUP(j)
                    if (group + j < end)
                        column(group + j)[row(r)] = entries[j];
            }
            const T sum = sum_each<WIDTH>(products);
            if (own_lane() % (WARP / WIDTH) == 0)
                sums[(group + own_lane() / (WARP / WIDTH)) * all_warps() + own_warp()] = sum;
        }
        __syncthreads();
        if (first < s.slots - s.kept) /* another block will store reflectors there */
            __threadfence();
        constexpr int SLOTS_OF_WARP = WARP / PANEL_WARPS;
#pragma unroll 1
        for (int some = first + SLOTS_OF_WARP * own_warp(); some < end;
             some += SLOTS_OF_WARP * all_warps()) {
            const int slot = some + own_lane() / PANEL_WARPS, warp = own_lane() % PANEL_WARPS;
            const T sum = sum_in_warp<PANEL_WARPS>(
                slot < end && warp < all_warps() ? sums[slot * all_warps() + warp] : T());
            Post<T> &letters = mail(k)[own_block() + slot * blocks];
            if (slot < end && warp < 2)
                (warp ? letters.in_next_row : letters.product)
                    .send(warp ? conjugate(column(slot)[k + 1]) : sum, k + 1);
        }
    }

    __device__ void receive(int k, T (&products)[ROWS], T (&next)[ROWS]) const
    {
        for (bool is_complete = false; !is_complete;) {
            is_complete = true;
            FOR_EACH(r, ROWS) {
                products[r] = next[r] = T();
                if (row(r) > k && row(r) < n)
                    is_complete &= mail(k)[row(r)].product.read(products[r], k + 1) &
                                   mail(k)[row(r)].in_next_row.read(next[r], k + 1);
            }
        }
    }
};

/* The block with the last column stays to the end, and so stores the results. It stores a reflector
 * only after all blocks have read the column that it replaces. */
template <typename T, int ROWS>
__global__ void __launch_bounds__(PANEL_THREADS) spread_kernel(const __grid_constant__ Spread s)
{
    extern __shared__ double shared[];
    __shared__ T alpha, top;
    __shared__ Real<T> results[2][WARP];
    const auto add = [](Real<T> x, Real<T> y) { return x + y; };
    Share<T, ROWS> own(s, reinterpret_cast<T *>(shared));
    const Columns<T> a(s.q.v);
    const Columns<double> diagonals(s.diagonals);
    const int n = own.n, end = own.own_slots();
    const bool stores = own_block() == (n - 1) % own.blocks;
    T x[ROWS];
    int slot_of[ROWS];
    own.load();
    FOR_EACH(r, ROWS) {
        x[r] = own.row(r) < n ? a(own.row(r), 0) : T();
        slot_of[r] =
            own.row(r) < n && own.row(r) % own.blocks == own_block() ? own.row(r) / own.blocks : -1;
    }
#pragma unroll 1
    for (int k = 0, first = own_block() == 0; k < n; k++) {
        Real<T> below = 0, along = 0;
        FOR_EACH(r, ROWS) {
            if (own.row(r) == k && stores)
                diagonals(k, 0) = real_part(x[r]);
            if (own.row(r) == k + 1)
                alpha = x[r];
            below += own.row(r) > k + 1 ? squared_modulus(x[r]) : 0;
        }
        below = over_block(below, results[0], add);
        const Reflector<T> h(k + 1 < n ? alpha : T(), below);
        if (own_thread() == 0 && stores) {
            diagonals(k, 1) = h.beta;
            Columns<T>(s.q.tau)(k, 0) = h.tau;
        }
        T u[ROWS];
        FOR_EACH(r, ROWS)
            u[r] = own.row(r) > k + 1 ? h.scale * x[r] : as_entry<T>(own.row(r) == k + 1);
        own.pass(k, first, end, u);
        first += own_block() + first * own.blocks == k + 1;
        if (k + 1 == n || (first >= end && !stores))
            return;
        own.receive(k, own.w, x);
        FOR_EACH(r, ROWS) {
            own.w[r] = h.tau * own.w[r];
            along += real_part(conjugate(h.tau * u[r]) * own.w[r]) / 2;
            if (own.row(r) == k + 1)
                top = own.w[r];
        }
        along = over_block(along, results[1], add);
        const T at_top = conjugate(top - as_entry<T>(along));
        FOR_EACH(r, ROWS) {
            own.v[r] = u[r];
            own.w[r] = own.w[r] - times(along, u[r]);
            x[r] = minus_product(x[r], u[r], at_top) - own.w[r];
            if (slot_of[r] >= 0) {
                own.own_v[slot_of[r]] = conjugate(u[r]);
                own.own_w[slot_of[r]] = conjugate(own.w[r]);
            }
            if (stores && own.row(r) > k + 1 && own.row(r) < n)
                a(own.row(r), k) = u[r];
        }
    }
}

/* For a single matrix that is higher than a batch's members can be. Double complex gains nothing
 * there. */
template <typename T> constexpr int MOST_ROWS = sizeof(T) > sizeof(double) ? OWN_ROWS : 6;

template <typename T> constexpr auto low_kernel = spread_kernel<T, OWN_ROWS>;
template <typename T> constexpr auto high_kernel = spread_kernel<T, MOST_ROWS<T>>;

} // namespace

bool reduce_on_many(Chunk &c, const Reflectors &q, members diagonals)
{
    constexpr int LEAST_BLOCKS = 8, FEWEST_SLOTS = 8, STATIC_BYTES = 1024;
    const int n = q.count, size = static_cast<int>(entry_size(c.run.precision)),
              threads = min(padded(n), PANEL_THREADS);
    const members mail = c.take(INTEGER, 2 * n * size, 1);
    if (!c.memory || c.error || c.gpu.multiprocessors < LEAST_BLOCKS * c.run.count ||
        n > IN_PRECISION(c.run.precision, MOST_ROWS) * threads)
        return false;
    const auto kernel = n <= OWN_ROWS * threads ? IN_PRECISION(c.run.precision, low_kernel)
                                                : IN_PRECISION(c.run.precision, high_kernel);
    const int room = c.gpu.shared_bytes - STATIC_BYTES;
    int error = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, room);
    if (!error)
        error = cudaMemsetAsync(mail.data, 0, c.run.count * mail.next * sizeof(int),
                                static_cast<cudaStream_t>(c.stream));
    const int blocks = static_cast<int>(
                  min64(c.gpu.multiprocessors / c.run.count, divide_up(n, FEWEST_SLOTS))),
              slots = static_cast<int>(divide_up(n, blocks)),
              fixed = (threads / WARP * (slots + FEWEST_SLOTS) + 2 * slots) * size,
              kept = min(slots, (room - fixed) / (q.v.rows * size));
    if (!error && fixed > room)
        return false;
    if (!error)
        error = launch_together(kernel, dim3(blocks, static_cast<unsigned>(c.run.count)), threads,
                                fixed + kept * q.v.rows * size, c.stream,
                                Spread{q, diagonals, mail, slots, kept});
    c.error = error == cudaErrorCooperativeLaunchTooLarge ? 0 : error;
    return !error;
}
