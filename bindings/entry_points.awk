# The public computational functions, which open a call and pass it on to array_NAME or tile_NAME in
# api/; or with -v declare=1 the prototypes of those, so that the compiler holds them to the header.

function untyped(text) {
    if (text ~ /select/)
        return "any_function *"
    if (text ~ /\*/)
        sub(/(tegula_complex_)?(float|double)/, "void", text)
    else if (!sub(/tegula_complex_.*/, "double _Complex", text))
        sub(/float/, "double", text)
    return text
}

function define(f, own_name, opening, entry, arguments) {
    printf "int tegula_%s(%s)\n{\n", name[f], parameters_of(f, 1)
    printf "    static struct routine routine = {.name = \"%s\"};\n    struct call call;\n", own_name
    printf "    %s, &routine);\n    return %s(&call%s);\n}\n", opening, entry, arguments
}

# A real routine with two arrays of eigenvalues has an entry of its own.
function entry_of(f) {
    return "array_" (parameters_of(f, 0) ~ /wr, wi/ ? "real_" : "") routine[f]
}

function with_casts(f,    k, list) {
    for (k = 1; k <= count[f]; k++)
        list = list ", " (type[f, k] ~ /select/ ? "(any_function *)" : "") parameter[f, k]
    return list
}

function after_first(list) {
    return substr(list, index(list, ","))
}

END {
    split("FLOAT DOUBLE COMPLEX_FLOAT COMPLEX_DOUBLE", precisions, " ")
    print declare ? "#pragma once\n#include <tegula.h>\nstruct call;\ntypedef void any_function(void);" : "#include \"api/operands.h\""
    for (f = 1; f <= functions; f++) {
        on_tiles = type[f, 1] == "tegula_sequence *" && count[f] > 1
        if (on_tiles && declare) {
            printf "int tile_%s(struct call *call%s);\n", name[f], after_first(parameters_of(f, 1))
        } else if (on_tiles) {
            define(f, name[f], "call_open_routine(&call, seq", "tile_" name[f], after_first(parameters_of(f, 0)))
        } else if (letter[f] && !declare) {
            define(f, substr(name[f], 2), "call_open_array(&call, " precisions[index("sdcz", letter[f])],
                entry_of(f), with_casts(f))
        } else if (letter[f] == "z" || (letter[f] == "d" && entry_of(f) ~ /real_/) || (letter[f] && !(("z" routine[f]) in number))) {
            for (k = 1; k <= count[f]; k++)
                type[f, k] = untyped(type[f, k])
            printf "int %s(struct call *call, %s);\n", entry_of(f), parameters_of(f, 1)
        }
    }
}
