# What python/tegula/_library.py reads. A function's line has the name that all precisions share, its
# own name, and the types of its parameters. A struct's has its name, and each member with its type.

function simple(kind) {
    return kind ~ /\*/ ? "pointer" : kind ~ /^tegula_/ && kind !~ /complex/ ? "int" : kind
}

function write_struct(text,    parts, lines, words, k, w, total) {
    split(text, parts, /[{}] ?/)
    printf "%s", substr(parts[3], 8)
    for (k = split(parts[2], lines, ";"); total++ < k;)
        for (w = 2; w <= split(lines[total], words, /,? /); w++)
            if (words[w] != "" && words[w - 1] != "")
                printf " %s:%s", words[w], simple(words[1 + (words[1] == "")])
    print ""
}

END {
    for (f = 1; f <= functions; f++) {
        printf "%s %s", letter[f] ? letter[f] routine[f] : name[f], name[f]
        for (k = 1; k <= count[f]; k++)
            printf " %s", simple(type[f, k])
        print ""
    }
    for (; match(header, /typedef struct [{][^}]*[}] tegula_[a-z_]+/); header = substr(header, RSTART + RLENGTH))
        write_struct(substr(header, RSTART, RLENGTH))
}
