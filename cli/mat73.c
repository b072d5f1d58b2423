#include "cli/mat73.h"

#include <hdf5.h>
#include <string.h>

static bool read_attribute(hid_t object, const char *name, hid_t type, void *value)
{
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT), space = H5Aget_space(attribute);
    const bool read =
        H5Sget_simple_extent_npoints(space) == 1 && H5Aread(attribute, type, value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return read;
}

static bool holds_numbers(hid_t variable)
{
    static const char *const CLASSES[] = {"double", "single", "logical", "int8",  "uint8", "int16",
                                          "uint16", "int32",  "uint32",  "int64", "uint64"};
    char class[16] = "";
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, sizeof class);
    read_attribute(variable, "MATLAB_class", text, class);
    H5Tclose(text);
    for (size_t k = 0; k < sizeof CLASSES / sizeof *CLASSES; k++)
        if (strcmp(class, CLASSES[k]) == 0)
            return true;
    return false;
}

struct array {
    hid_t id;
    int rank;
    hsize_t sizes[H5S_MAX_RANK]; /* the last varies fastest */
    int64_t count;
    bool is_complex;
};

static struct array open_array(hid_t parent, const char *name)
{
    struct array x = {.id = H5Dopen2(parent, name, H5P_DEFAULT)};
    if (x.id < 0)
        return x;
    const hid_t space = H5Dget_space(x.id), type = H5Dget_type(x.id);
    x.rank = H5Sget_simple_extent_dims(space, x.sizes, NULL);
    x.count = H5Sget_simple_extent_npoints(space);
    x.is_complex = H5Tget_class(type) == H5T_COMPOUND;
    H5Sclose(space);
    H5Tclose(type);
    return x;
}

static bool read_array(const struct array *x, hid_t type, void *values)
{
    const hid_t pair = H5Tcreate(H5T_COMPOUND, 2 * H5Tget_size(type));
    H5Tinsert(pair, "real", 0, type);
    H5Tinsert(pair, "imag", H5Tget_size(type), type);
    const bool read = x->count == 0 || H5Dread(x->id, x->is_complex ? pair : type, H5S_ALL, H5S_ALL,
                                               H5P_DEFAULT, values) >= 0;
    H5Tclose(pair);
    return read;
}

static bool set_sizes(struct source *source, uint64_t rows, uint64_t cols, bool is_complex,
                      struct matrix *a)
{
    a->dense = (struct dense){(int64_t)rows, (int64_t)cols, .is_complex = is_complex};
    return (rows <= INT32_MAX && cols <= INT32_MAX) ||
           source_refuse(source, "more than %d rows or columns", INT32_MAX);
}

/* An empty array stores its sizes in place of its entries. */
static bool read_dense(struct source *source, hid_t variable, const char *name, struct matrix *a)
{
    const struct array x = open_array(variable, ".");
    uint64_t sizes[] = {x.sizes[1], x.sizes[0]};
    int is_empty = 0;
    read_attribute(variable, "MATLAB_empty", H5T_NATIVE_INT, &is_empty);
    const int64_t rank = is_empty ? x.count : x.rank;
    const bool read =
        x.id >= 0 &&
        (rank == 2 ||
         source_refuse(source, "\"%.64s\" has %d dimensions, but must have 2", name, (int)rank)) &&
        (!is_empty || (!x.is_complex && read_array(&x, H5T_NATIVE_UINT64, sizes) &&
                       (sizes[0] == 0 || sizes[1] == 0))) &&
        set_sizes(source, sizes[0], sizes[1], x.is_complex, a) &&
        source_allocate(source, &a->dense) &&
        (is_empty || read_array(&x, H5T_NATIVE_DOUBLE, a->dense.values));
    H5Dclose(x.id);
    return read;
}

static bool take_columns(struct source *source, const int64_t *starts, const int64_t *rows,
                         const double *values, int64_t count, struct matrix *a)
{
    const struct dense shape = a->dense;
    struct coordinates c = {0};
    bool sound = starts[0] == 0 && coordinates_begin(&c, source, a, count);
    for (int64_t j = 0; sound && j < shape.cols; j++) {
        sound = starts[j] <= starts[j + 1] && starts[j + 1] <= count;
        for (int64_t k = starts[j]; sound && k < starts[j + 1]; k++)
            sound = rows[k] >= 0 && rows[k] < shape.rows &&
                    coordinates_add(&c, source, rows[k], j, values + k * dense_parts(&shape));
    }
    sound = sound && coordinates_complete(&c, source);
    coordinates_free(&c);
    return sound;
}

/* One without entries has only the columns' starts. */
static bool read_sparse(struct source *source, hid_t variable, uint64_t height, struct matrix *a)
{
    const struct array jc = open_array(variable, "jc"), ir = open_array(variable, "ir"),
                       data = open_array(variable, "data");
    const bool fits = jc.count > 0 && ir.count == data.count && !jc.is_complex && !ir.is_complex &&
                      set_sizes(source, height, (uint64_t)jc.count - 1, data.is_complex, a);
    int64_t *starts = fits ? reserve(jc.count, 1, sizeof *starts, source->problem) : NULL,
            *rows = starts ? reserve(ir.count, 1, sizeof *rows, source->problem) : NULL;
    double *values = rows ? reserve(data.count, 2, sizeof *values, source->problem) : NULL;
    const bool read = values && read_array(&jc, H5T_NATIVE_INT64, starts) &&
                      read_array(&ir, H5T_NATIVE_INT64, rows) &&
                      read_array(&data, H5T_NATIVE_DOUBLE, values) &&
                      take_columns(source, starts, rows, values, data.count, a);
    unreserve(starts, jc.count, 1, sizeof *starts);
    unreserve(rows, ir.count, 1, sizeof *rows);
    unreserve(values, data.count, 2, sizeof *values);
    H5Dclose(jc.id);
    H5Dclose(ir.id);
    H5Dclose(data.id);
    return read;
}

struct listing {
    char names[LIST_SIZE], last[64];
    int count;
};

static herr_t list_variable(hid_t file, const char *name, const H5L_info_t *link, void *state)
{
    struct listing *listing = state;
    const hid_t variable = link->type == H5L_TYPE_HARD ? H5Oopen(file, name, H5P_DEFAULT) : -1;
    if (variable >= 0 && holds_numbers(variable)) {
        add_to_list(listing->names, name, strlen(name));
        snprintf(listing->last, sizeof listing->last, "%s", name);
        listing->count++;
    }
    H5Oclose(variable);
    return 0;
}

static bool read_from(struct source *source, hid_t file, const char *name, struct matrix *a)
{
    struct listing listing = {0};
    if (H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, NULL, list_variable, &listing) < 0)
        return false;
    if (name ? H5Lexists(file, name, H5P_DEFAULT) <= 0 : listing.count != 1)
        return source_refuse_name(source, name, listing.names);
    name = name ? name : listing.last;
    const hid_t variable = H5Oopen(file, name, H5P_DEFAULT);
    uint64_t height = 0;
    const bool read = variable >= 0 &&
                      (holds_numbers(variable) ||
                       source_refuse(source, "\"%.64s\" is not an array of numbers", name)) &&
                      (read_attribute(variable, "MATLAB_sparse", H5T_NATIVE_UINT64, &height)
                           ? read_sparse(source, variable, height, a)
                           : read_dense(source, variable, name, a));
    H5Oclose(variable);
    return read;
}

/* The default driver cannot open a file that has no name, as that of a pipe's bytes. */
bool mat73_read(struct source *source, const char *path, const char *name, struct matrix *a)
{
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_stdio(access);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    const bool read = file >= 0 && read_from(source, file, name, a);
    H5Fclose(file);
    H5Pclose(access);
    return read;
}
