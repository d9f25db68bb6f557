# Reads the makefiles, and then one line for each group: "Heading: PATTERN...".
function show(name, text,    at, variables) {
    at = index(text, " [")
    if (at && length(text) > 75) {
        variables = substr(text, at + 1)
        text = substr(text, 1, at - 1)
    }
    printf "  %-22s %s\n", name, text
    if (variables)
        printf "  %-22s   %s\n", "", variables
}

FILENAME != "-" && /^[a-z][a-z0-9-]*:.*## / {
    names[++count] = substr($0, 1, index($0, ":") - 1)
    texts[count] = substr($0, index($0, "## ") + 3)
}

FILENAME == "-" {
    heading = substr($0, 1, index($0, ":"))
    pattern_count = split(substr($0, length(heading) + 1), patterns, " ")
    for (pattern = 1; pattern <= pattern_count; pattern++)
        for (target = 1; target <= count; target++)
            if (!(target in shown) && names[target] ~ "^" patterns[pattern] "$") {
                if (heading)
                    print (groups++ ? "\n" : "") heading
                heading = ""
                shown[target] = 1
                show(names[target], texts[target])
            }
}
