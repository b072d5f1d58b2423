/* For tegula.enable(): the loader binds a library's calls only once, so those that were loaded
 * before a drop-in must be bound again by hand. */
#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

struct search {
    int skipped;
    struct dl_phdr_info object;
};

/* It only copies, since dlsym must not be called under the loader's lock. */
static int take_object(struct dl_phdr_info *object, size_t size, void *data)
{
    struct search *search = data;
    (void)size;
    search->object = *object;
    return search->skipped-- == 0;
}

// NOLINTBEGIN(performance-no-int-to-ptr): ELF gives addresses as integers
static const ElfW(Phdr) * segment_of(const struct dl_phdr_info *object, ElfW(Word) type)
{
    for (int k = 0; k < object->dlpi_phnum; k++)
        if (object->dlpi_phdr[k].p_type == type)
            return &object->dlpi_phdr[k];
    return NULL;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
    const ElfW(Phdr) *segment = segment_of(object, PT_DYNAMIC);
    const ElfW(Dyn) *entry = segment ? (void *)(object->dlpi_addr + segment->p_vaddr) : NULL;
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    return entry && entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader has added the base, unless the section is read-only. */
static const void *dynamic_table(const struct dl_phdr_info *object, ElfW(Sxword) tag)
{
    const uintptr_t value = dynamic_value(object, tag);
    return (void *)(value < object->dlpi_addr ? object->dlpi_addr + value : value);
}

static bool write_slot(const struct dl_phdr_info *object, uintptr_t offset, void *function)
{
    const ElfW(Phdr) *sealed = segment_of(object, PT_GNU_RELRO);
    const uintptr_t size = (uintptr_t)getpagesize(), slot = object->dlpi_addr + offset;
    const bool is_sealed = sealed && offset >= sealed->p_vaddr / size * size &&
                           offset < (sealed->p_vaddr + sealed->p_memsz) / size * size;
    void *page = (void *)(slot / size * size);
    if (is_sealed && mprotect(page, size, PROT_READ | PROT_WRITE) != 0)
        return false;
    *(void *volatile *)slot = function;
    return !is_sealed || mprotect(page, size, PROT_READ) == 0;
}
// NOLINTEND(performance-no-int-to-ptr)

/* dlsym also finds what the drop-in's own libraries define. */
static void *own_function(void *drop_in, const char *name)
{
    struct link_map *own = NULL, *found = NULL;
    Dl_info place;
    void *function = dlsym(drop_in, name);
    return function && dlinfo(drop_in, RTLD_DI_LINKMAP, &own) == 0 &&
                   dladdr1(function, &place, (void **)&found, RTLD_DL_LINKMAP) && found == own
               ? function
               : NULL;
}

static bool rebind(const struct dl_phdr_info *object, ElfW(Sxword) table, ElfW(Sxword) bytes,
                   void *drop_in)
{
    const ElfW(Rela) *relocations = dynamic_table(object, table);
    const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
    const char *names = dynamic_table(object, DT_STRTAB);
    const size_t count = dynamic_value(object, bytes) / sizeof *relocations;
    for (size_t k = 0; k < count; k++) {
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[k].r_info)];
        if (symbol->st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol->st_info) != STB_GLOBAL)
            continue;
        void *function = own_function(drop_in, names + symbol->st_name);
        if (function && !write_slot(object, relocations[k].r_offset, function))
            return false;
    }
    return true;
}

/* Gives `drop_in`, a handle of dlopen's, the calls that loaded libraries make of its functions in
 * other libraries. Returns 0, or -1 with errno. */
__attribute__((visibility("default"))) int tegula_redirect(void *drop_in)
{
    for (int k = 0;; k++) {
        struct search search = {.skipped = k};
        if (!dl_iterate_phdr(take_object, &search))
            return 0;
        if (!rebind(&search.object, DT_JMPREL, DT_PLTRELSZ, drop_in) ||
            !rebind(&search.object, DT_RELA, DT_RELASZ, drop_in))
            return -1;
    }
}
