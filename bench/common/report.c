#include "report.h"

#include "app/output.h"
#include "give_up.h"

#include <math.h>

enum { NAME_WIDTH = 18 };

static int width_of(const column *place) {
    return place->is_ratio ? 6 : 9;
}

void report_heading(const column *columns) {
    printf("%-*s", NAME_WIDTH, "view");
    for (const column *place = columns; place->key; place++) {
        printf(" %*s", width_of(place), place->title);
    }
    putchar('\n');
}

static void print_cells(const json_t *row, const column *columns, const char *blank) {
    printf("%-*s", NAME_WIDTH, json_string_value(json_object_get(row, "name")));
    for (const column *place = columns; place->key; place++) {
        const json_t *figure = json_object_get(row, place->key);
        if (figure) {
            printf(" %*.*f", width_of(place), place->decimals, json_number_value(figure));
        } else {
            printf(" %*s", width_of(place), blank);
        }
    }
    putchar('\n');
    fflush(stdout);
}

void report_row(const json_t *row, const column *columns) {
    print_cells(row, columns, "-");
}

void report_summary(const json_t *rows, const column *columns) {
    json_t *mean = json_pack("{ss}", "name", "geometric mean");
    json_t *worst = json_pack("{ss}", "name", "worst");
    size_t count = json_array_size(rows);
    for (const column *place = columns; place->key; place++) {
        if (place->is_ratio && json_object_get(json_array_get(rows, 0), place->key)) {
            double log_sum = 0, least = INFINITY;
            for (size_t i = 0; i < count; i++) {
                double ratio =
                    json_number_value(json_object_get(json_array_get(rows, i), place->key));
                log_sum += log(ratio);
                least = fmin(least, ratio);
            }
            put_number(mean, place->key, exp(log_sum / (double)count));
            put_number(worst, place->key, least);
        }
    }
    if (count > 1 && json_object_size(mean) > 1) {
        print_cells(mean, columns, "");
        print_cells(worst, columns, "");
    }
    json_decref(mean);
    json_decref(worst);
}

json_t *report_start_row(const char *name) {
    json_t *row = json_pack("{ss}", "name", name);
    if (!row) {
        give_up("the name of view %s is not UTF-8", name);
    }
    return row;
}

scaphe_status report_finish(json_t *rows, const char *json_path, scaphe_error *error) {
    output file = {0};
    scaphe_status status = output_open(&file, json_path, error);
    if (file.stream) {
        json_dumpf(rows, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
        fputc('\n', file.stream);
        status = output_commit(&file, 1, error);
    }
    output_discard(&file, 1);
    for (size_t i = 0; i < json_array_size(rows) && !status; i++) {
        if (json_integer_value(json_object_get(json_array_get(rows, i), "failed"))) {
            status = failure(error, SCAPHE_BAD_ARGUMENT, "a view failed its check");
        }
    }
    json_decref(rows);
    return status;
}
