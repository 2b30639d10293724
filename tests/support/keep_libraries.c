// Preloaded under LeakSanitizer. GLFW and SDL unload the GL driver before exit, and the memory that
// its globals point to would then look like a leak.
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *library) {
    (void)library;
    return 0;
}
