#include "gl/module.h"

bool gl_reserve_buffer(scaphe_gl *gl, gl_buffer *buffer, size_t size, GLenum texel_format) {
    if (!buffer->name) {
        gl->GenBuffers(1, &buffer->name);
    }
    gl->BindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
    size = size < 16 ? 16 : size; // an empty buffer cannot be bound to a block
    if (size <= buffer->size) {
        return true;
    }
    gl->BufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)size, NULL, GL_DYNAMIC_DRAW);
    if (texel_format) {
        if (!buffer->texture) {
            gl->GenTextures(1, &buffer->texture);
        }
        gl_bind_texture(gl, SETUP_UNIT, GL_TEXTURE_BUFFER, buffer->texture);
        gl->TexBuffer(GL_TEXTURE_BUFFER, texel_format, buffer->name);
    }
    buffer->size = gl_check(gl) ? size : 0;
    return buffer->size != 0;
}

bool gl_upload_buffer(scaphe_gl *gl, gl_buffer *buffer, const void *data, size_t size,
                      GLenum texel_format) {
    if (!gl_reserve_buffer(gl, buffer, size, texel_format)) {
        return false;
    }
    gl->BufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, data);
    return true;
}

void gl_release_buffer(scaphe_gl *gl, gl_buffer *buffer) {
    gl->DeleteTextures(1, &buffer->texture);
    gl->DeleteBuffers(1, &buffer->name);
    *buffer = (gl_buffer){0};
}

bool gl_reserve_texture(scaphe_gl *gl, gl_texture *texture, GLenum format, int width, int height,
                        int levels) {
    if (texture->format == format && texture->width == width && texture->height == height &&
        texture->levels == levels) {
        return true;
    }
    gl_release_texture(gl, texture);
    *texture = (gl_texture){0, format, width, height, levels};
    gl->GenTextures(1, &texture->name);
    gl_bind_texture(gl, SETUP_UNIT, GL_TEXTURE_2D, texture->name);
    gl->TexStorage2D(GL_TEXTURE_2D, levels, format, width, height);
    // An integer texture with linear filters is incomplete, even as an image.
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_NEAREST);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (!gl_check(gl)) {
        gl_release_texture(gl, texture);
        return false;
    }
    return true;
}

void gl_release_texture(scaphe_gl *gl, gl_texture *texture) {
    gl->DeleteTextures(1, &texture->name);
    *texture = (gl_texture){0};
}

void gl_bind_texture(scaphe_gl *gl, int unit, GLenum target, GLuint texture) {
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    gl->BindTexture(target, texture);
}

void gl_bind_image(scaphe_gl *gl, int unit, GLuint texture, GLenum format) {
    gl->BindImageTexture(unit, texture, 0, GL_FALSE, 0, GL_READ_WRITE, format);
}

bool gl_draw_into(scaphe_gl *gl, const gl_texture *colour, const gl_texture *depth) {
    bool stencil =
        depth && (depth->format == GL_DEPTH32F_STENCIL8 || depth->format == GL_DEPTH24_STENCIL8);
    gl->BindFramebuffer(GL_FRAMEBUFFER, gl->framebuffer);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, colour ? colour->name : 0, 0);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth ? depth->name : 0, 0);
    gl->FramebufferTexture(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, stencil ? depth->name : 0, 0);
    const gl_texture *either = colour ? colour : depth;
    if (!either || gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        return gl_check(gl) &&
               gl_fail(gl, SCAPHE_UNSUPPORTED, "the driver cannot draw into a texture's format");
    }
    gl->Viewport(0, 0, either->width, either->height);
    return true;
}
