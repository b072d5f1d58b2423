# The ScaLAPACK drop-in's exports, from its table; or with -v declare=1 the struct that holds any
# routine's arguments.

function kind_of(argument) {
    if (argument ~ /^(uplo|trans[ab]?|side|diag|job.*|range)$/)
        return "char"
    return argument ~ /^([mnk]|nrhs|nz|l.?work|i.*|found)$/ ? "int" : "void"
}

function add(kind, name, member) {
    declared = declared (declared ? ", " : "") kind " *" name
    members = members "." member " = " name ", "
    passed = passed (passed ? ", " : "") "x->" member
    types = types (types ? ", " : "") "void *"
    lengths = lengths (kind == "char" ? ", 1" : "")
    length_types = length_types (kind == "char" ? ", size_t" : "")
}

function list_arguments(text, is_complex,    list, total, k, a) {
    declared = members = passed = types = lengths = length_types = ""
    total = split(text, list, " ")
    for (k = 1; k <= total; k++) {
        a = tolower(list[k])
        if (sub(/^\+/, "", a) && !is_complex)
            continue
        if (list[k] ~ /^[A-Z]/) {
            known[a] = "struct submatrix "
            add("void", a, a ".data"); add("int", a "_row", a ".row"); add("int", a "_col", a ".col")
            add("int", a "_descriptor", a ".descriptor")
        } else {
            known[a] = kind_of(a) " *"
            add(kind_of(a), a, a)
        }
    }
}

function write_export(symbol, p, routine) {
    printf "static void pass_%s(void *f, const struct arguments *x)\n{\n", symbol
    printf "    ((void (*)(%s%s))f)(%s%s);\n}\n", types, length_types, passed, lengths
    printf "EXPORT void %s_(%s)\n{\n    const void *caller = __builtin_return_address(0);\n", symbol, declared
    printf "    dispatch(&(struct symbol){\"%s\", '%s', &%s_routine, caller, target_of(\"%s_\", caller), pass_%s},\n",
        symbol, p, routine, symbol, symbol
    printf "             &(struct arguments){%s});\n}\n", members
}

BEGIN {
    if (!declare)
        print "#include \"compat/scalapack/routines.h\""
}

/^[a-z+]/ {
    split($0, column, / +\| +/)
    for (k = sub(/^\+/, "", column[1]) ? 3 : 1; k <= 4; k++) {
        p = substr("SDCZ", k, 1)
        spelt = column[1]
        if (k <= 2)
            sub(/^he/, "sy", spelt)
        list_arguments(column[2], k > 2)
        if (!declare)
            write_export("p" tolower(p) spelt, p, column[3])
    }
}

END {
    if (declare) {
        print "struct arguments {"
        for (a in known)
            print "    " known[a] a ";"
        print "};"
    }
}
