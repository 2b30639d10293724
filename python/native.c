// scaphe._native: libscaphe's calls on Python buffers. The package prepares the arrays and words
// the errors about them; the checks here only keep memory safe.
#include <Python.h>

#include <scaphe/scaphe_sun.h>

#include <string.h>
#include <time.h>

#ifdef _WIN32
#include <process.h>
#else
#include <unistd.h>
#endif

#define TRACER_NAME "scaphe.tracer"
#define SCENE_NAME "scaphe.scene"

// Taking the GIL back can mean waiting for another thread, so look for Ctrl-C only this often.
#define CHECK_INTERVAL_SECONDS 0.05

enum { MAX_BUFFERS = 6 };

// One call into the library: the buffers that it borrows, and the way back to Python.
typedef struct call {
    Py_buffer buffers[MAX_BUFFERS];
    int buffer_count;
    PyThreadState *thread; // while the GIL is let go
    PyObject *progress;    // a callable, or None
    double last_check;
    scaphe_status status;
    scaphe_error error;
} call;

// Returns None, or NULL with an exception set.
static PyObject *finish(call *work) {
    if (work->thread) {
        PyEval_RestoreThread(work->thread);
    }
    while (work->buffer_count > 0) {
        PyBuffer_Release(&work->buffers[--work->buffer_count]);
    }
    if (work->status && !PyErr_Occurred()) {
        PyErr_SetString(work->status == SCAPHE_BAD_ARGUMENT    ? PyExc_ValueError
                        : work->status == SCAPHE_OUT_OF_MEMORY ? PyExc_MemoryError
                                                               : PyExc_RuntimeError,
                        work->error.message);
    }
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static bool report_progress(void *user, double done) {
    call *work = user;
    struct timespec clock;
    timespec_get(&clock, TIME_UTC);
    double now = (double)clock.tv_sec + (double)clock.tv_nsec * 1e-9;
    if (work->last_check == 0) {
        work->last_check = now;
    }
    if (fabs(now - work->last_check) < CHECK_INTERVAL_SECONDS) {
        return true;
    }
    work->last_check = now;
    PyEval_RestoreThread(work->thread);
    if (!PyErr_CheckSignals() && work->progress != Py_None) {
        Py_XDECREF(PyObject_CallFunction(work->progress, "d", done));
    }
    bool go_on = !PyErr_Occurred();
    work->thread = PyEval_SaveThread();
    return go_on;
}

// Borrowing ---------------------------------------------------------------------------------------

// Each of these does nothing for None, or once an exception is set.
static Py_buffer *borrow(call *work, PyObject *array, int flags) {
    Py_buffer *buffer = &work->buffers[work->buffer_count];
    if (array == Py_None || PyErr_Occurred() || PyObject_GetBuffer(array, buffer, flags)) {
        return NULL;
    }
    work->buffer_count++;
    return buffer;
}

static void *borrow_bytes(call *work, PyObject *array, size_t size, int flags) {
    Py_buffer *buffer = borrow(work, array, flags);
    if (buffer && (size_t)buffer->len != size) {
        PyErr_SetString(PyExc_ValueError, "an array has the wrong size");
    }
    return buffer ? buffer->buf : NULL;
}

static scaphe_points borrow_points(call *work, PyObject *array) {
    Py_buffer *buffer = borrow(work, array, PyBUF_STRIDES);
    if (!buffer) {
        return (scaphe_points){0};
    }
    Py_ssize_t size = buffer->itemsize;
    if (buffer->ndim != 2 || buffer->shape[1] != 3 || (size != 4 && size != 8) ||
        buffer->strides[1] != size || (buffer->shape[0] > 1 && buffer->strides[0] < 3 * size)) {
        PyErr_SetString(PyExc_ValueError, "an array of vectors has the wrong layout");
        return (scaphe_points){0};
    }
    return (scaphe_points){buffer->buf, (size_t)buffer->shape[0],
                           buffer->shape[0] > 1 ? (size_t)buffer->strides[0] : 0,
                           size == 4 ? SCAPHE_FLOAT32 : SCAPHE_FLOAT64};
}

// What every trace starts from.
typedef struct target {
    scaphe_tracer *tracer;
    const scaphe_scene *scene;
    scaphe_receivers receivers;
} target;

// From (tracer, scene, points, normals, rounded_to).
static target borrow_target(call *work, PyObject *tuple) {
    target aim = {0};
    PyObject *tracer, *scene, *points, *normals;
    if (PyArg_ParseTuple(tuple, "OOOOd", &tracer, &scene, &points, &normals,
                         &aim.receivers.rounded_to)) {
        aim.tracer = PyCapsule_GetPointer(tracer, TRACER_NAME);
        aim.scene = PyCapsule_GetPointer(scene, SCENE_NAME);
        aim.receivers.positions = borrow_points(work, points);
        aim.receivers.normals = borrow_points(work, normals);
    }
    return aim;
}

static int read_site(PyObject *tuple, void *result) {
    scaphe_site *site = result;
    int z_is_up = 0;
    int parsed = PyArg_ParseTuple(tuple, "dddpd", &site->latitude, &site->longitude,
                                  &site->elevation, &z_is_up, &site->north);
    site->up = z_is_up ? SCAPHE_UP_Z : SCAPHE_UP_Y;
    return parsed;
}

static int read_period(PyObject *tuple, void *result) {
    scaphe_period *period = result;
    return PyArg_ParseTuple(tuple, "ddd", &period->from, &period->to, &period->step);
}

static scaphe_light make_light(bool is_point, const double xyz[3]) {
    scaphe_light light = {is_point ? SCAPHE_POINT : SCAPHE_SUN};
    memcpy(is_point ? light.position : light.direction, xyz, sizeof light.position);
    return light;
}

// Tracers and scenes ------------------------------------------------------------------------------

typedef struct tracer_owner {
    long process;
} tracer_owner;

// A forked child has none of the tracer's threads, and would wait for them for ever.
static void destroy_tracer(PyObject *capsule) {
    tracer_owner *owner = PyCapsule_GetContext(capsule);
    if (owner->process == getpid()) {
        scaphe_tracer_destroy(PyCapsule_GetPointer(capsule, TRACER_NAME));
    }
    PyMem_Free(owner);
}

static PyObject *create_tracer(PyObject *module, PyObject *arguments) {
    (void)module;
    scaphe_tracer_desc desc = {0};
    if (!PyArg_ParseTuple(arguments, "i", &desc.thread_count)) {
        return NULL;
    }
    call work = {0};
    scaphe_tracer *tracer = NULL;
    work.status = scaphe_tracer_create(&desc, &tracer, &work.error);
    if (work.status) {
        return finish(&work);
    }
    tracer_owner *owner = PyMem_Malloc(sizeof *owner);
    PyObject *capsule = owner ? PyCapsule_New(tracer, TRACER_NAME, destroy_tracer) : NULL;
    if (!capsule) {
        PyMem_Free(owner);
        scaphe_tracer_destroy(tracer);
        return PyErr_NoMemory();
    }
    owner->process = getpid();
    PyCapsule_SetContext(capsule, owner);
    return capsule;
}

static void destroy_scene(PyObject *capsule) {
    scaphe_scene_destroy(PyCapsule_GetPointer(capsule, SCENE_NAME));
}

static PyObject *create_scene(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule, *vertices, *faces;
    Py_ssize_t triangle_count;
    if (!PyArg_ParseTuple(arguments, "OOOn", &capsule, &vertices, &faces, &triangle_count)) {
        return NULL;
    }
    call work = {0};
    scaphe_tracer *tracer = PyCapsule_GetPointer(capsule, TRACER_NAME);
    scaphe_mesh mesh = {borrow_points(&work, vertices), .triangle_count = (size_t)triangle_count};
    mesh.indices = borrow_bytes(&work, faces, mesh.triangle_count * sizeof(uint32_t[3]), 0);
    scaphe_scene *scene = NULL;
    if (!PyErr_Occurred()) {
        work.thread = PyEval_SaveThread();
        work.status = scaphe_scene_create(tracer, &mesh, 1, &scene, &work.error);
    }
    Py_XDECREF(finish(&work));
    capsule = PyErr_Occurred() ? NULL : PyCapsule_New(scene, SCENE_NAME, destroy_scene);
    if (!capsule) {
        scaphe_scene_destroy(scene);
    }
    return capsule;
}

// Tracing -----------------------------------------------------------------------------------------

static PyObject *trace(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *tuple, *flags;
    int is_point;
    double xyz[3];
    if (!PyArg_ParseTuple(arguments, "Op(ddd)O", &tuple, &is_point, &xyz[0], &xyz[1], &xyz[2],
                          &flags)) {
        return NULL;
    }
    call work = {0};
    target aim = borrow_target(&work, tuple);
    size_t count = aim.receivers.positions.count;
    uint8_t *shadows = borrow_bytes(&work, flags, count, PyBUF_WRITABLE);
    if (!PyErr_Occurred()) {
        scaphe_light light = make_light(is_point, xyz);
        work.thread = PyEval_SaveThread();
        work.status =
            scaphe_trace(aim.tracer, aim.scene, &light, &aim.receivers, shadows, &work.error);
        count = work.status ? 0 : count;
        for (size_t i = 0; i < count; i++) {
            shadows[i] = shadows[i] == SCAPHE_LIT;
        }
    }
    return finish(&work);
}

static PyObject *trace_batch(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *tuple, *vectors, *weights, *sums, *bits;
    int is_point, cosine;
    Py_ssize_t light_count;
    call work = {0};
    if (!PyArg_ParseTuple(arguments, "OpOnOpOOO", &tuple, &is_point, &vectors, &light_count,
                          &weights, &cosine, &sums, &bits, &work.progress)) {
        return NULL;
    }
    target aim = borrow_target(&work, tuple);
    size_t rows = aim.receivers.positions.count, columns = (size_t)light_count;
    scaphe_batch batch = {
        .light_count = columns, .cosine = cosine, .progress = {report_progress, &work}};
    const double *xyz = borrow_bytes(&work, vectors, columns * sizeof(double[3]), 0);
    batch.weights = borrow_bytes(&work, weights, columns * sizeof(double), 0);
    batch.sums = borrow_bytes(&work, sums, rows * sizeof(double), PyBUF_WRITABLE);
    batch.lit_bits = borrow_bytes(&work, bits, rows * ((columns + 7) / 8), PyBUF_WRITABLE);
    scaphe_light *lights = PyErr_Occurred() ? NULL : PyMem_Calloc(columns, sizeof *lights);
    if (lights && xyz) {
        for (size_t i = 0; i < columns; i++) {
            lights[i] = make_light(is_point, xyz + 3 * i);
        }
        batch.lights = lights;
        work.thread = PyEval_SaveThread();
        work.status =
            scaphe_trace_batch(aim.tracer, aim.scene, &batch, &aim.receivers, &work.error);
    } else if (!PyErr_Occurred()) {
        PyErr_NoMemory();
    }
    PyObject *result = finish(&work);
    PyMem_Free(lights);
    return result;
}

// The sun -----------------------------------------------------------------------------------------

static PyObject *sun_hours(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *tuple, *result;
    int cosine;
    call work = {0};
    scaphe_sun_study study = {.progress = {report_progress, &work}};
    if (!PyArg_ParseTuple(arguments, "OO&O&pOO", &tuple, read_site, &study.site, read_period,
                          &study.period, &cosine, &result, &work.progress)) {
        return NULL;
    }
    study.cosine = cosine;
    target aim = borrow_target(&work, tuple);
    size_t size = aim.receivers.positions.count * sizeof(double);
    double *hours = borrow_bytes(&work, result, size, PyBUF_WRITABLE);
    if (!PyErr_Occurred()) {
        work.thread = PyEval_SaveThread();
        work.status =
            scaphe_sun_hours(aim.tracer, aim.scene, &study, &aim.receivers, hours, &work.error);
    }
    return finish(&work);
}

static PyObject *sun_position(PyObject *module, PyObject *arguments) {
    (void)module;
    scaphe_site site;
    double time;
    if (!PyArg_ParseTuple(arguments, "O&d", read_site, &site, &time)) {
        return NULL;
    }
    call work = {0};
    scaphe_sun sun;
    work.status = scaphe_sun_position(&site, time, &sun, &work.error);
    return work.status ? finish(&work)
                       : Py_BuildValue("dd(ddd)", sun.azimuth, sun.altitude, sun.direction[0],
                                       sun.direction[1], sun.direction[2]);
}

static PyObject *sky_direction(PyObject *module, PyObject *arguments) {
    (void)module;
    scaphe_site site;
    double azimuth, altitude, xyz[3];
    if (!PyArg_ParseTuple(arguments, "O&dd", read_site, &site, &azimuth, &altitude)) {
        return NULL;
    }
    scaphe_sky_direction(&site, azimuth, altitude, xyz);
    return Py_BuildValue("ddd", xyz[0], xyz[1], xyz[2]);
}

// Returns the next step, and how many suns were written.
static PyObject *sun_path(PyObject *module, PyObject *arguments) {
    (void)module;
    scaphe_site site;
    scaphe_period period;
    Py_ssize_t first, capacity;
    PyObject *result;
    if (!PyArg_ParseTuple(arguments, "O&O&nOn", read_site, &site, read_period, &period, &first,
                          &result, &capacity)) {
        return NULL;
    }
    call work = {0};
    size_t step = (size_t)first, count = 0;
    scaphe_sun *suns = borrow_bytes(&work, result, (size_t)capacity * sizeof *suns, PyBUF_WRITABLE);
    if (!PyErr_Occurred()) {
        work.thread = PyEval_SaveThread();
        work.status =
            scaphe_sun_path(&site, &period, &step, suns, (size_t)capacity, &count, &work.error);
    }
    Py_XDECREF(finish(&work));
    return PyErr_Occurred() ? NULL : Py_BuildValue("nn", (Py_ssize_t)step, (Py_ssize_t)count);
}

static PyMethodDef methods[] = {
    {"create_tracer", create_tracer, METH_VARARGS},
    {"create_scene", create_scene, METH_VARARGS},
    {"trace", trace, METH_VARARGS},
    {"trace_batch", trace_batch, METH_VARARGS},
    {"sun_hours", sun_hours, METH_VARARGS},
    {"sun_position", sun_position, METH_VARARGS},
    {"sky_direction", sky_direction, METH_VARARGS},
    {"sun_path", sun_path, METH_VARARGS},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "scaphe._native", .m_methods = methods};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "VERSION", SCAPHE_VERSION)) {
        Py_CLEAR(module);
    }
    return module;
}
