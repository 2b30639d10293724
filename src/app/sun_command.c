// scaphe sun: its options and their checks. The work is in sun/study.c.
#include "app/models.h"
#include "app/sun/study.h"

static scaphe_status parse_output(const char *text, void *field, scaphe_error *error) {
    static const char *const endings[OUTPUT_KIND_COUNT] = {
        [OUTPUT_CSV] = ".csv", [OUTPUT_NPY] = ".npy", [OUTPUT_PLY] = ".ply", [OUTPUT_PNG] = ".png"};
    const char **paths = field;
    for (int kind = 0; kind < OUTPUT_FRACTIONS; kind++) {
        if (has_ending(text, endings[kind])) {
            bool taken = paths[kind] != NULL;
            paths[kind] = text;
            return taken ? failure(error, SCAPHE_BAD_ARGUMENT, "give one %s file", endings[kind])
                         : SCAPHE_OK;
        }
    }
    return failure(error, SCAPHE_BAD_ARGUMENT, "expected the ending .csv, .npy, .ply or .png");
}

static scaphe_status parse_csv_path(const char *text, void *field, scaphe_error *error) {
    *(const char **)field = text;
    return has_ending(text, ".csv")
               ? SCAPHE_OK
               : failure(error, SCAPHE_BAD_ARGUMENT, "expected the ending .csv");
}

static scaphe_status parse_context(const char *text, void *field, scaphe_error *error) {
    context_list *list = field;
    if (list->count == MAX_CONTEXT_MODELS) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "give at most %d", MAX_CONTEXT_MODELS);
    }
    return parse_text(text, (void *)&list->paths[list->count++], error);
}

static scaphe_status parse_side(const char *text, void *field, scaphe_error *error) {
    int index = 0;
    scaphe_status status =
        read_choice(text, (const char *const[]){"auto", "front", "back", NULL}, &index, error);
    *(side_choice *)field = (side_choice)index;
    return status;
}

#define FIELD(name) offsetof(sun_settings, name)

static const option_spec output_options[] = {
    {"output", "FILE",
     "By its ending: .csv or .npy for each sensor's hours, .ply for a coloured model, .png for a "
     "heat map. Repeat it for several kinds.",
     parse_output, FIELD(outputs), 'o'},
    {"fractions", "FILE.csv",
     "The sunlit share of each named object's area at each step, estimated by sampling.",
     parse_csv_path, FIELD(outputs[OUTPUT_FRACTIONS])},
    {"cosine", NULL, "Weights each sun by the cosine of its angle to the sensor's normal.",
     parse_flag, FIELD(cosine)},
    {"scale", "TOP", "The top of the colour scale; default: the largest result.",
     parse_positive_number, FIELD(scale_top)},
    {0},
};

static const option_spec period_options[] = {
    {"from", "TIME", "ISO 8601, such as 2025-06-21T06:00+02:00. A date alone is that day's start.",
     parse_time, FIELD(from)},
    {"to", "TIME", "The end of the period.", parse_time, FIELD(to)},
    {"step", "LENGTH", "Such as 30s or 1h; default 10m. Each step is sampled at its middle.",
     parse_duration, FIELD(step)},
    {0},
};

static const option_spec direction_options[] = {
    {"directions", "FILE",
     "In place of a place and a period: rows of 'x y z weight', or of 'azimuth altitude weight' "
     "under that header.",
     parse_text, FIELD(directions)},
    {0},
};

static const option_spec sensor_options[] = {
    {"points", "FILE", "CSV or .npy, with rows of 'x y z' or 'x y z nx ny nz'.", parse_text,
     FIELD(points)},
    {"grid", "SPACING",
     "Lays sensors on the faces this far apart, in the model's units. This is the default, at a "
     "spacing that suits the model's area.",
     parse_positive_number, FIELD(spacing)},
    {"side", "SIDE",
     "Of each face: front, back or auto (default), which is the front unless only the back sees "
     "the sky.",
     parse_side, FIELD(side)},
    {"context", "MODEL", "Casts shadows, but takes no sensors. It may repeat.", parse_context,
     FIELD(context)},
    {0},
};

static scaphe_status check_suns(const sun_settings *settings, scaphe_error *error) {
    const place_options *place = &settings->place;
    if (!settings->directions) {
        return resolve_period(settings, &(sun_list){0}, error);
    }
    if (settings->from.text || settings->to.text || settings->step > 0 || place->zone.given ||
        place->latitude.given || place->longitude.given || place->elevation != 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT,
                       "--directions stands in for a place and a period: give one or the other");
    }
    scaphe_site site = place_site(place, settings->up);
    return scaphe_sun_position(&site, 0, &(scaphe_sun){0}, error);
}

static scaphe_status check_outputs(const sun_settings *settings, path_list models,
                                   scaphe_error *error) {
    path_list context = {settings->context.paths, settings->context.count};
    bool any = false;
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        const char *path = settings->outputs[kind];
        any = any || path;
        if (check_output_is_no_input(path, models, settings->points, error) ||
            check_output_is_no_input(path, context, settings->directions, error)) {
            return error->status;
        }
    }
    return any ? SCAPHE_OK : failure(error, SCAPHE_BAD_ARGUMENT, "give -o FILE for the results");
}

static scaphe_status check(const void *data, path_list models, scaphe_error *error) {
    const sun_settings *settings = data;
    if (models.count == 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "give a model");
    }
    if (settings->points && settings->spacing > 0) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "give either --points or --grid");
    }
    if (settings->rounded_to.given && !settings->points) {
        return failure(error, SCAPHE_BAD_ARGUMENT, "--rounded-to needs --points");
    }
    if (check_suns(settings, error) || check_camera_choice(&settings->camera, error)) {
        return error->status;
    }
    return check_outputs(settings, models, error);
}

static scaphe_status run(void *settings, path_list models, scaphe_error *error) {
    return run_sun_study(settings, models, error);
}

extern const command sun_command;
const command sun_command = {
    .name = "sun",
    .summary = "Counts the hours of direct sun on a model, or at points",
    .arguments = "MODEL... --lat DEG --lon DEG --from TIME --to TIME -o OUT",
    .details = "Sensors lie on the surface itself, with no offset. Nothing counts while the sun is "
               "below the horizon, so the model needs no ground.",
    .examples = "  scaphe sun city.obj --lat 52.1 --lon 4.3 --zone Europe/Amsterdam \\\n"
                "      --from 2025-03-21 --to 2025-03-22 -o hours.png\n"
                "  scaphe sun house.obj --up z --context street.obj --lat 39.7 --lon -105.2 \\\n"
                "      --from 2025-01-01T00:00-07:00 --to 2026-01-01T00:00-07:00 --step 1h \\\n"
                "      --points desks.csv -o hours.csv --fractions windows.csv\n"
                "  scaphe sun roof.ply --directions sky.csv --cosine --grid 0.5 -o light.ply\n",
    .groups =
        {
            {"Results", output_options},
            {"Place and period", period_options},
            {NULL, place_option_specs, FIELD(place)},
            {NULL, up_options, FIELD(up)},
            {NULL, direction_options},
            {"Sensors", sensor_options},
            {NULL, rounding_options, FIELD(rounded_to)},
            {"The heat map's camera", camera_options, FIELD(camera)},
        },
    .settings_size = sizeof(sun_settings),
    .check = check,
    .run = run,
};
