# Reads tegula.h, after the preprocessor, for the generators beside this file. In their END blocks:
#
#   functions, name[f]   how many there are, and each one's name without "tegula_"
#   count[f]             its parameters
#   parameter[f, k]      the name of one, and type[f, k] its type, such as "const double *"
#   letter[f]            s, d, c or z at the array level, and otherwise ""
#   routine[f]           there, the name that all four precisions share: that of the complex ones
#   number[NAME]         the f of a name

function read_parameter(f, k, text) {
    match(text, /[A-Za-z0-9_]+$/)
    parameter[f, k] = substr(text, RSTART)
    type[f, k] = substr(text, 1, RSTART - 1)
    gsub(/^ | $/, "", type[f, k])
}

function read_prototype(text,    f, halves, list, k) {
    split(text, halves, /[()]/)
    name[f = ++functions] = substr(halves[1], index(halves[1], "_") + 1)
    number[name[f]] = f
    count[f] = halves[2] == "void" ? 0 : split(halves[2], list, ",")
    for (k = 1; k <= count[f]; k++)
        read_parameter(f, k, list[k])
    if (name[f] ~ /^[sdcz]/ && text ~ /int64_t ld/ && text !~ /void|tegula_matrix/)
        letter[f] = substr(name[f], 1, 1)
}

# The parameters' names or declarations, with commas between them.
function parameters_of(f, with_types,    k, list) {
    for (k = 1; k <= count[f]; k++)
        list = list (k > 1 ? ", " : "") (with_types ? type[f, k] " " : "") parameter[f, k]
    return list
}

NR == FNR { header = header " " $0; next }

END {
    gsub(/[ \t]+/, " ", header)
    total = split(header, declarations, ";")
    for (d = 1; d <= total; d++)
        if (declarations[d] !~ /typedef/ && match(declarations[d], /(int|void) tegula_[a-z0-9_]+\(.*\)/))
            read_prototype(substr(declarations[d], RSTART, RLENGTH))
    for (f = 1; f <= functions; f++) {
        routine[f] = letter[f] ? substr(name[f], 2) : ""
        if (name[f] ~ /^(ds|zc)(ge|po)sv$/)
            routine[f] = substr(name[f], 3) "_mixed"
        else if (letter[f] && !(("z" routine[f]) in number) && !sub(/^sy/, "he", routine[f]))
            sub(/^or/, "un", routine[f])
    }
}
