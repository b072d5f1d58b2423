# The drop-in's exports, from the table that follows the header; or with -v declare=1 the struct that
# holds any routine's arguments.

/^[a-z]/ { table[++rows] = $0 }

function kind_of(argument) {
    if (argument ~ /^(uplo|trans[ab]?|side|diag|job.*|range|norm|compz|sort)$/)
        return "char"
    return argument ~ /^([mnk]|nrhs|ld.*|l.?work|i.*|found|rank|sdim|piv|jpvt)$/ ? "integer" : "void"
}

# Sets a routine's arguments as three lists: with types, without, and as members of the struct.
function list_arguments(text, is_complex,    list, total, k, a) {
    declared = passed = members = lengths = ""
    total = split(text, list, " ")
    for (k = 1; k <= total; k++) {
        a = list[k]
        if ((sub(/^\+/, "", a) && !is_complex) || (sub(/^-/, "", a) && is_complex))
            continue
        known[a] = kind_of(a)
        declared = declared (declared ? ", " : "") kind_of(a) " *" a
        passed = passed (passed ? ", " : "") a
        members = members "." a " = " a ", "
        lengths = lengths (kind_of(a) == "char" ? ", (size_t)1" : "")
    }
}

function value_of(f, k,    a) {
    a = parameter[f, k]
    if (type[f, k] ~ /\*/)
        return a ~ /^(ipiv|piv|jpvt)$/ ? "x->pivots" : a ~ /^(found|rank|iter|sdim)$/ ? "&x->count" : "x->" a
    if (type[f, k] ~ /double/)
        return (type[f, k] ~ /complex/ ? "scalar_at" : "real_at") "(p, x->" a ")"
    return "*x->" a
}

function real_name(complex_name, tegula,    text) {
    text = complex_name
    if (sub(/^c/, "s", text))
        return text
    if (("d" tegula) in number)
        return text
    return (sub(/^he/, "sy", text) || sub(/^un/, "or", text)) && !(("z" text) in number) ? text : ""
}

function values_for(f,    k, list) {
    for (k = 1; k <= count[f]; k++)
        list = list ", " value_of(f, k)
    return list
}

function write_call(tegula,    list, real, expression) {
    list = values_for(number["z" tegula])
    real = real_name(tegula, tegula)
    if (tegula ~ /^c/)
        expression = "DOUBLE_TYPED(" real ", " tegula list ")"
    else if (!real)
        expression = "COMPLEX_TYPED(" tegula list ")"
    else
        expression = "has_two_parts(p) ? COMPLEX_TYPED(" tegula list ") : REAL_TYPED(" real values_for(number["d" real]) ")"
    if (!(tegula in has_call))
        printf "int call_%s(enum prefix p, struct arguments *x)\n{\n    return %s;\n}\n", tegula, expression
    has_call[tegula] = 1
}

# In an expression of the table, integers stand for their values.
function with_values(text,    done, word) {
    gsub(/ORDER/, "(is_letter(x->side, 'L') ? m : n)", text)
    gsub(/OTHER/, "(is_letter(x->side, 'L') ? n : m)", text)
    gsub(/VECTORS/, "(is_letter(x->job, 'N') ? 0 : n)", text)
    for (; match(text, /[A-Za-z_]+/); text = substr(text, RSTART + RLENGTH)) {
        word = substr(text, RSTART, RLENGTH)
        done = done substr(text, 1, RSTART - 1) (known[word] == "integer" ? "(int64_t)*x->" : "") word
    }
    return done text
}

function clause(text, word) {
    return match(text, word " [^;]*") ? substr(text, RSTART + length(word) + 1, RLENGTH - length(word) - 1) : ""
}

function write_routine(own, tegula, kind, sizes, notes,    unless, by, needs) {
    unless = clause(notes, "unless"); by = clause(notes, "by"); needs = clause(notes, "needs")
    printf "static struct sizes %s_sizes(const struct arguments *x)\n{\n    return (struct sizes){%s};\n}\n", own, with_values(sizes)
    printf "static int %s_call(enum prefix p, struct arguments *x)\n{\n    return %s%s(p, x);\n}\n", own,
        unless ? with_values(unless) " ? REFUSED : " : "", by ? by : "call_" tegula
    printf "static const struct routine %s_routine = {\"%s\", %s, %s_sizes, %s_call, %s};\n", own, tegula, kind, own, own, needs ? needs : "NULL"
}

function write_fortran(symbol, p, own, kind,    result, fields) {
    result = kind != "NORM" ? "void" : p ~ /[SC]/ ? "float" : "double"
    fields = "x->" passed
    gsub(/, /, ", x->", fields)
    printf "static void pass_%s(void *f, struct arguments *x)\n{\n    %s((%s (*)())f)(%s%s);\n}\n", symbol,
        kind == "NORM" ? "*(" result " *)x->result = " : "", result, fields, lengths
    printf "EXPORT %s EXPORTED(%s)(%s)\n{\n    %s\n", result, symbol, declared, kind == "NORM" ? result " result = 0;" : ""
    printf "    dispatch(&SYMBOL(%s, %s, %s_routine, pass_%s), &(struct arguments){%s%s});\n%s}\n", symbol, p, own, symbol,
        members, kind == "NORM" ? ".result = &result" : "", kind == "NORM" ? "    return result;\n" : ""
}

# Real scalars come by value, and complex ones by address.
function write_cblas(symbol, p, own,    f, k, a, c_type, list, pointers) {
    for (k = 1; k <= count[f = number[tolower(p) own]]; k++) {
        a = parameter[f, k]
        c_type = type[f, k] ~ /\*|complex/ ? "void *" : type[f, k] ~ /float|double/ ? type[f, k] " " : "word "
        list = list ", " c_type a
        pointers = pointers "." a " = " (c_type ~ /\*/ ? "" : "(void *)&") a ", "
    }
    printf "EXPORT void EXPORTED(%s)(int order%s)\n{\n    const struct symbol symbol = SYMBOL(%s, %s, %s_routine, NULL);\n", symbol, list, symbol, p, own
    printf "    if (!take_in_order(&symbol, order, (struct arguments){%s}))\n", pointers
    printf "        ((void (*)(int%s))symbol.system.function)(order, %s);\n}\n", list, passed
}

function write_row(text,    column, own, k, p, spelt) {
    split(text, column, / +\| +/)
    list_arguments(column[2], 0)
    list_arguments(column[2], 1)
    if (declare)
        return
    write_call(column[3])
    write_routine(own = column[1], column[3], column[4], column[5], column[6])
    for (k = 1; k <= 4; k++) {
        p = substr("SDCZ", k, 1)
        if (!(spelt = k > 2 ? own : real_name(own, column[3])) || !((tolower(p) (k > 2 ? column[3] : real_name(column[3], column[3]))) in number))
            continue
        list_arguments(column[2], k > 2)
        write_fortran(tolower(p) spelt "_", p, own, column[4])
        if (column[2] !~ /info/ && column[4] != "NORM")
            write_cblas("cblas_" tolower(p) spelt, p, own)
    }
}

END {
    if (!declare)
        print "#include \"compat/lapack/cases.h\"\n#include \"compat/lapack/workspace.h\""
    for (r = 1; r <= rows; r++)
        write_row(table[r])
    if (declare) {
        print "struct arguments {\n    void *result;\n    int *pivots;\n    int64_t count;"
        for (a in known)
            print "    " known[a] " *" a ";"
        print "};"
    }
}
