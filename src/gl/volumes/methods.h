#ifndef SCAPHE_GL_VOLUMES_METHODS_H
#define SCAPHE_GL_VOLUMES_METHODS_H

#include "gl/method.h"

extern const gl_method gl_volume_method;
extern const gl_method gl_zfail_method, gl_zp_plus_method, gl_zpass_method, gl_xor_method;

#endif
