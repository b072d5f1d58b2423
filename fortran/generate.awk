# awk -f generate.awk PROTOTYPES tegula.f90.in, where PROTOTYPES is tegula.h after the preprocessor
# with one declaration a line. It puts the array level in the place of "!ARRAY LEVEL", and repeats the
# lines from "!EACH" to "!END EACH" for the four precisions.

BEGIN {
    split("s d c z", letters, " ")
    split("real(c_float) real(c_double) complex(c_float) complex(c_double)", scalars, " ")
    split("float double tegula_complex_float tegula_complex_double", c_scalars, " ")
    for (k = 1; k <= 4; k++)
        type_of[c_scalars[k]] = scalars[k]
    type_of["int"] = "integer(c_int)"
}

# Sets the declarations of one argument in the wrapper and in C's interface, and what is passed.
function translate(text,    words, count, type, is_pointer) {
    is_pointer = gsub(/\*/, " ", text)
    count = split(text, words, " ")
    type = words[count - 1]
    name = passed = words[count]
    after = ""
    if (type == "tegula_lu") {
        outer = "type(c_ptr), intent(" (is_pointer == 2 ? "out" : "in") ") :: " name
        inner = "type(c_ptr)" (is_pointer == 2 ? "" : ", value") " :: " name
    } else if (type == "tegula_solve_report") {
        inner = outer = "type(tegula_solve_report), intent(out) :: " name
    } else if (type ~ /int64_t/ && is_pointer) {
        outer = "integer, intent(out) :: " name "\n    integer(c_int64_t) :: wide_" name
        inner = "integer(c_int64_t) :: " name
        passed = "wide_" name
        after = "    " name " = int(wide_" name ")\n"
    } else if (type ~ /int64_t/) {
        outer = "integer, intent(in) :: " name
        inner = "integer(c_int64_t), value :: " name
        passed = "int(" name ", c_int64_t)"
    } else if (!(type in type_of)) {
        outer = "character, intent(in) :: " name
        inner = "integer(c_int), value :: " name
        passed = "iachar(" name ", c_int)"
    } else if (is_pointer) {
        inner = outer = type_of[type] (words[1] == "const" ? ", intent(in)" : "") " :: " name \
            (name ~ /^(result|rcond|logdet|sign)$/ ? "" : "(*)")
    } else {
        outer = type_of[type] ", intent(in) :: " name
        inner = type_of[type] ", value :: " name
    }
}

function wrap(routine, list,    arguments, count, k, names, outers, inners, actuals, afters) {
    count = split(list, arguments, ",")
    for (k = 1; k <= count; k++) {
        translate(arguments[k])
        names = names (k > 1 ? ", " : "") (k == 9 ? "&\n      " : "") name
        actuals = actuals (k > 1 ? ", &\n      " : "") passed
        outers = outers "    " outer "\n"
        inners = inners "        " inner "\n"
        afters = afters after
    }
    publics = publics "  public :: " routine "\n"
    wrappers = wrappers "  integer function " routine "(" names ")\n" outers "    interface\n" \
        "      integer(c_int) function in_c(" names ") &\n          bind(c, name=\"" routine "\")\n" \
        "        import\n" inners "      end function\n    end interface\n" \
        "    " routine " = in_c(" actuals ")\n" afters "  end function\n\n"
}

# The array level is what begins with a precision's letter and has a leading dimension.
NR == FNR {
    if (match($0, /int tegula_[sdcz][a-z0-9_]*\(.*int64_t ld.*\)/) && !/void|tegula_matrix|typedef/) {
        split(substr($0, RSTART + 4, RLENGTH - 5), parts, "(")
        wrap(parts[1], parts[2])
    }
    next
}

/!PUBLIC/ { printf "%s", publics; next }
/!ARRAY LEVEL/ { printf "%s", wrappers; next }
/!END EACH/ {
    for (k = 1; k <= 4; k++) {
        text = repeated
        gsub(/@p@/, letters[k], text)
        gsub(/@type@/, scalars[k], text)
        printf "%s", text
    }
    repeats = 0
    next
}
/!EACH/ { repeats = 1; repeated = ""; next }
repeats { repeated = repeated $0 "\n"; next }
{ print }
