/* A surfaceless EGL context on llvmpipe, and the pictures that it draws into. */
#include "bench/peer/peer_parts.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <err.h>
#include <string.h>

static void open_context(int threads) {
    /* llvmpipe's count is of helpers beside the calling thread, which transforms and bins. */
    char *helpers = dio_format("%d", threads > 1 ? threads : 0);
    setenv("LP_NUM_THREADS", helpers, 1);
    free(helpers);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("MESA_NO_ERROR", "1", 0);

    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API))
        errx(1, "Mesa's surfaceless EGL is not available (error 0x%x)", eglGetError());
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
        errx(1, "llvmpipe gave no OpenGL 4.5 context (error 0x%x)", eglGetError());
}

static void attach(const peer *gl, GLuint framebuffer, GLenum attachment, GLenum format, int samples) {
    GLuint storage;
    glCreateRenderbuffers(1, &storage);
    glNamedRenderbufferStorageMultisample(storage, samples > 1 ? samples : 0, format, gl->width, gl->height);
    glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, storage);
    if (glCheckNamedFramebufferStatus(framebuffer, GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        errx(1, "llvmpipe cannot draw %dx%d with %d samples", gl->width, gl->height, samples);
}

static GLuint create_sampler(unsigned kind) {
    GLint wrap = kind & PEER_CLAMPED ? GL_CLAMP_TO_EDGE : GL_REPEAT;
    GLuint sampler;
    glCreateSamplers(1, &sampler);
    glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER,
                        kind & PEER_NO_MIPS ? GL_LINEAR : GL_LINEAR_MIPMAP_NEAREST);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, wrap);
    return sampler;
}

peer *peer_create(int width, int height, int samples, int threads) {
    open_context(threads);
    peer *gl = DIO_NEW(peer, 1);
    *gl = (peer){.width = width, .height = height, .samples = samples};
    for (int i = 0; i < PEER_FRAMES_IN_FLIGHT; i++) {
        glCreateFramebuffers(1, &gl->slots[i].drawn);
        attach(gl, gl->slots[i].drawn, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
        attach(gl, gl->slots[i].drawn, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, samples);
        gl->slots[i].resolved = gl->slots[i].drawn;
        if (samples > 1) {
            glCreateFramebuffers(1, &gl->slots[i].resolved);
            attach(gl, gl->slots[i].resolved, GL_COLOR_ATTACHMENT0, GL_RGBA8, 1);
        }
        glCreateBuffers(1, &gl->slots[i].view);
        glCreateBuffers(1, &gl->slots[i].shadow_view);
    }
    glCreateBuffers(1, &gl->placement_buffer);
    for (unsigned kind = 0; kind < PEER_SAMPLER_KINDS; kind++)
        gl->samplers[kind] = create_sampler(kind);
    glBindSampler(UNIT_SKY_BOX, gl->samplers[PEER_CLAMPED | PEER_NO_MIPS]);

    /* As in the engine, the top row comes first and greater depth is nearer. */
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glClearDepth(0);
    glDepthFunc(GL_GEQUAL);
    glEnable(GL_DEPTH_TEST);
    glPolygonOffset(1, 2); /* for decals */
    glDisable(GL_DITHER);
    return gl;
}

/* Mesa's own objects go with the process. */
void peer_destroy(peer *gl) {
    DIO_EACH (model, gl->models) {
        DIO_EACH (part, model->parts)
            DIO_FREE(part->ranges);
        DIO_FREE(model->parts);
    }
    DIO_EACH (shader, gl->shaders)
        free(shader->source);
    DIO_FREE(gl->models);
    DIO_FREE(gl->textures);
    DIO_FREE(gl->shaders);
    DIO_FREE(gl->items);
    DIO_FREE(gl->placements);
    DIO_FREE(gl->joint_rows);
    DIO_FREE(gl->counts);
    DIO_FREE(gl->offsets);
    free(gl);
}

void peer_finish(peer *gl) {
    glFinish();
}

void peer_read(peer *gl, dio_image image) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, gl->slots[gl->frame_number % PEER_FRAMES_IN_FLIGHT].resolved);
    glPixelStorei(GL_PACK_ROW_LENGTH, image.stride);
    glReadPixels(0, 0, image.width, image.height, GL_BGRA, GL_UNSIGNED_BYTE, image.pixels);
    for (size_t i = 0; i < (size_t)image.stride * image.height; i++)
        image.pixels[i] |= DIO_BLACK;
}

char *peer_name(void) {
    const char *version = (const char *)glGetString(GL_VERSION), *mesa = strstr(version, "Mesa");
    return dio_format("%s, %s", mesa ? mesa : version, glGetString(GL_RENDERER));
}
