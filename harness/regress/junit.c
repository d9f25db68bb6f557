#include "harness/regress/junit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/json.h"
#include "harness/regress/record.h"

// XML 1.0 has no way to write most control characters.
static void write_text(FILE *stream, const char *before, const char *text) {
    fputs(before, stream);
    for (; *text; text++) {
        if (strchr("<>&\"", *text))
            fprintf(stream, "&#%d;", *text);
        else
            fputc((unsigned char)*text < ' ' && *text != '\n' ? '?' : *text, stream);
    }
}

void weft_junit_begin(FILE *stream, const char *command, int64_t finished, int64_t failures,
                      int64_t not_run, double seconds) {
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            "<testsuite name=\"weft %s\" tests=\"%" PRId64 "\" failures=\"%" PRId64
            "\" errors=\"%d\" time=\"%.3f\">\n",
            command, finished + (not_run > 0), failures, not_run > 0, seconds);
}

static bool write_failure(FILE *stream, const json_t *record) {
    char *account = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&account, &size);
    if (!text)
        return false;
    weft_record_print_both(text, record);
    const bool ok = fclose(text) == 0;
    if (ok) {
        const json_t *mismatch = json_object_get(record, "mismatch");
        write_text(stream, "><failure type=\"", weft_text_at(mismatch, "kind"));
        write_text(stream, "\" message=\"", weft_text_at(mismatch, "message"));
        write_text(stream, "\">", account);
        fputs("</failure></testcase>\n", stream);
    }
    free(account);
    return ok;
}

bool weft_junit_write_case(FILE *stream, const char *command, const json_t *record) {
    fprintf(stream, "<testcase classname=\"%s", command);
    write_text(stream, ".", weft_text_at(json_object_get(record, "features"), "op"));
    fprintf(stream, "\" name=\"case %" PRId64 "\" time=\"%.3f\"", weft_record_number(record),
            json_number_value(json_object_get(record, "seconds")));
    if (json_is_true(json_object_get(record, "passed")))
        return fputs("/>\n", stream) >= 0;
    return write_failure(stream, record);
}

void weft_junit_end(FILE *stream, const char *command, int64_t not_run) {
    if (not_run > 0)
        fprintf(stream,
                "<testcase classname=\"%s\" name=\"complete\">"
                "<error message=\"%" PRId64 " cases did not run\"/></testcase>\n",
                command, not_run);
    fputs("</testsuite>\n</testsuites>\n", stream);
}
