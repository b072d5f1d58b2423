# The array level's typed functions, which pass their arguments on to array_NAME in api/; or with
# -v declare=1 the prototypes of those, so that the compiler holds them to the header.

function untyped(text) {
    if (text ~ /\*/)
        sub(/(tegula_complex_)?(float|double)/, "void", text)
    else if (!sub(/tegula_complex_.*/, "double _Complex", text))
        sub(/float/, "double", text)
    return text
}

END {
    split("FLOAT DOUBLE COMPLEX_FLOAT COMPLEX_DOUBLE", precisions, " ")
    print declare ? "#pragma once\n#include <tegula.h>\nstruct call;" : "#include \"api/operands.h\""
    for (f = 1; f <= functions; f++) {
        if (letter[f] && !declare) {
            printf "int tegula_%s(%s)\n{\n", name[f], parameters_of(f, 1)
            printf "    static struct routine routine = {.name = \"%s\"};\n", substr(name[f], 2)
            printf "    struct call call;\n    call_open_array(&call, %s, &routine);\n",
                precisions[index("sdcz", letter[f])]
            printf "    return array_%s(&call, %s);\n}\n", routine[f], parameters_of(f, 0)
        } else if (letter[f] == "z" || (letter[f] && !(("z" routine[f]) in number))) {
            for (k = 1; k <= count[f]; k++)
                type[f, k] = untyped(type[f, k])
            printf "int array_%s(struct call *call, %s);\n", routine[f], parameters_of(f, 1)
        }
    }
}
