#include "report.h"

enum { NAME_WIDTH = 18 };

static int width_of(const column *place) {
    return place->is_ratio ? 6 : 9;
}

void report_heading(const bench *self, const column *columns) {
    printf("Scaphe " SCAPHE_VERSION " and Embree " RTC_VERSION_STRING "; %s, %d threads, %d runs\n",
           scaphe_isa_name(scaphe_tracer_isa(self->tracer)),
           scaphe_tracer_thread_count(self->tracer), self->runs);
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
