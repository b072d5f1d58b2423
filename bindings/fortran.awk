# The Fortran module, from the template that follows the header. It puts the array level in the place
# of "!ARRAY LEVEL" and C's own interfaces in that of "!INTERFACES PREFIX NAME...", and
# repeats the lines from "!EACH" to "!END EACH" for the four precisions.

BEGIN {
    split("s d c z", letters, " ")
    split("real(c_float) real(c_double) complex(c_float) complex(c_double)", scalars, " ")
    split("float double tegula_complex_float tegula_complex_double", c_scalars, " ")
    for (k = 1; k <= 4; k++)
        type_of[c_scalars[k]] = scalars[k]
    type_of["int"] = "integer(c_int)"
}

# Sets the declarations of one argument in the wrapper and in C's interface, and what is passed.
function translate(kind, dummy,    is_pointer, is_input) {
    is_pointer = gsub(/ ?\*/, "", kind)
    is_input = sub(/^const /, "", kind)
    passed = dummy
    after = ""
    if (kind == "tegula_lu") {
        outer = "type(c_ptr), intent(" (is_pointer == 2 ? "out" : "in") ") :: " dummy
        inner = "type(c_ptr)" (is_pointer == 2 ? "" : ", value") " :: " dummy
    } else if (kind ~ /select/) {
        outer = "type(c_funptr), intent(in) :: " dummy
        inner = "type(c_funptr), value :: " dummy
    } else if (kind == "tegula_solve_report") {
        inner = outer = "type(tegula_solve_report), intent(out) :: " dummy
    } else if (kind ~ /int64_t/ && is_pointer) {
        outer = "integer, intent(out) :: " dummy "\n    integer(c_int64_t) :: wide_" dummy
        inner = "integer(c_int64_t) :: " dummy
        passed = "wide_" dummy
        after = "    " dummy " = int(wide_" dummy ")\n"
    } else if (kind ~ /int64_t/) {
        outer = "integer, intent(in) :: " dummy
        inner = "integer(c_int64_t), value :: " dummy
        passed = "int(" dummy ", c_int64_t)"
    } else if (!(kind in type_of)) {
        outer = "character, intent(in) :: " dummy
        inner = "integer(c_int), value :: " dummy
        passed = "iachar(" dummy ", c_int)"
    } else if (is_pointer) {
        inner = outer = type_of[kind] (is_input ? ", intent(in)" : "") " :: " dummy \
            (dummy ~ /^(result|rcond|logdet|sign|sep)$/ || is_scalar_here ? "" : "(*)")
    } else {
        outer = type_of[kind] ", intent(in) :: " dummy
        inner = type_of[kind] ", value :: " dummy
    }
}

function wrap(f,    symbol, k, names, outers, inners, actuals, afters) {
    symbol = "tegula_" name[f]
    for (k = 1; k <= count[f]; k++) {
        is_scalar_here = routine[f] parameter[f, k] ~ /^(trsens|trsylscale)$/
        translate(type[f, k], parameter[f, k])
        names = names (k > 1 ? ", " : "") (k == 9 ? "&\n      " : "") parameter[f, k]
        actuals = actuals (k > 1 ? ", &\n      " : "") passed
        outers = outers "    " outer "\n"
        inners = inners "        " inner "\n"
        afters = afters after
    }
    publics = publics "  public :: " symbol "\n"
    wrappers = wrappers "  integer function " symbol "(" names ")\n" outers "    interface\n" \
        "      integer(c_int) function in_c(" names ") &\n          bind(c, name=\"" symbol "\")\n" \
        "        import\n" inners "      end function\n    end interface\n" \
        "    " symbol " = in_c(" actuals ")\n" afters "  end function\n\n"
}

function as_in_c(kind) {
    if (kind ~ /char \*/)
        return "character(kind=c_char), dimension(*)"
    if (kind ~ /\*/)
        return kind ~ /_function/ ? "type(c_funptr), value" : "type(c_ptr)" (kind ~ /\*\*/ ? "" : ", value")
    return (kind in type_of ? type_of[kind] : kind ~ /64_t|size_t/ ? "integer(c_" kind ")" : "integer(c_int)") ", value"
}

function interfaces(line,    words, total, w, f, k, text) {
    total = split(line, words, " ")
    for (w = 3; w <= total; w++) {
        for (k = count[f = number[words[w]]]; k > 0; k--)
            sub(/^a$/, "entries", parameter[f, k]) # which Fortran would take for A
        text = text "    integer(c_int) function " words[2] words[w] "(" parameters_of(f, 0) \
            ") &\n        bind(c, name=\"tegula_" words[w] "\")\n      import\n"
        for (k = 1; k <= count[f]; k++)
            text = text "      " as_in_c(type[f, k]) " :: " parameter[f, k] "\n"
        text = text "    end function\n"
    }
    return text
}

/!END EACH/ {
    for (k = 1; k <= 4; k++) {
        text = repeated
        gsub(/@p@/, letters[k], text)
        gsub(/@type@/, scalars[k], text)
        template[++lines] = text
    }
    repeats = 0
    next
}
/!EACH/ { repeats = 1; repeated = ""; next }
repeats { repeated = repeated $0 "\n"; next }
{ template[++lines] = $0 "\n" }

END {
    for (f = 1; f <= functions; f++)
        if (letter[f])
            wrap(f)
    for (k = 1; k <= lines; k++)
        printf "%s", template[k] ~ /!PUBLIC/ ? publics : template[k] ~ /!ARRAY LEVEL/ ? wrappers : \
            template[k] ~ /!INTERFACES/ ? interfaces(template[k]) : template[k]
}
