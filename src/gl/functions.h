// The GL functions that the module loads, as X(Name, NAME).
#ifndef SCAPHE_GL_FUNCTIONS_H
#define SCAPHE_GL_FUNCTIONS_H

#include <GL/glcorearb.h>

#define GL_FUNCTIONS(X)                                                                            \
    X(ActiveTexture, ACTIVETEXTURE)                                                                \
    X(AttachShader, ATTACHSHADER)                                                                  \
    X(BindBuffer, BINDBUFFER)                                                                      \
    X(BindBufferBase, BINDBUFFERBASE)                                                              \
    X(BindBufferRange, BINDBUFFERRANGE)                                                            \
    X(BindFramebuffer, BINDFRAMEBUFFER)                                                            \
    X(BindImageTexture, BINDIMAGETEXTURE)                                                          \
    X(BindSampler, BINDSAMPLER)                                                                    \
    X(BindTexture, BINDTEXTURE)                                                                    \
    X(BindVertexArray, BINDVERTEXARRAY)                                                            \
    X(BlendEquation, BLENDEQUATION)                                                                \
    X(BlendEquationSeparatei, BLENDEQUATIONSEPARATEI)                                              \
    X(BlendFunc, BLENDFUNC)                                                                        \
    X(BlendFuncSeparatei, BLENDFUNCSEPARATEI)                                                      \
    X(BufferData, BUFFERDATA)                                                                      \
    X(BufferSubData, BUFFERSUBDATA)                                                                \
    X(CheckFramebufferStatus, CHECKFRAMEBUFFERSTATUS)                                              \
    X(ClearBufferSubData, CLEARBUFFERSUBDATA)                                                      \
    X(ClearBufferfv, CLEARBUFFERFV)                                                                \
    X(ColorMask, COLORMASK)                                                                        \
    X(ColorMaski, COLORMASKI)                                                                      \
    X(CompileShader, COMPILESHADER)                                                                \
    X(CopyBufferSubData, COPYBUFFERSUBDATA)                                                        \
    X(CreateProgram, CREATEPROGRAM)                                                                \
    X(CreateShader, CREATESHADER)                                                                  \
    X(CullFace, CULLFACE)                                                                          \
    X(DeleteBuffers, DELETEBUFFERS)                                                                \
    X(DeleteFramebuffers, DELETEFRAMEBUFFERS)                                                      \
    X(DeleteProgram, DELETEPROGRAM)                                                                \
    X(DeleteSamplers, DELETESAMPLERS)                                                              \
    X(DeleteShader, DELETESHADER)                                                                  \
    X(DeleteTextures, DELETETEXTURES)                                                              \
    X(DeleteVertexArrays, DELETEVERTEXARRAYS)                                                      \
    X(DepthFunc, DEPTHFUNC)                                                                        \
    X(DepthMask, DEPTHMASK)                                                                        \
    X(DepthRange, DEPTHRANGE)                                                                      \
    X(DepthRangeIndexed, DEPTHRANGEINDEXED)                                                        \
    X(Disable, DISABLE)                                                                            \
    X(Disablei, DISABLEI)                                                                          \
    X(DispatchCompute, DISPATCHCOMPUTE)                                                            \
    X(DispatchComputeIndirect, DISPATCHCOMPUTEINDIRECT)                                            \
    X(DrawArrays, DRAWARRAYS)                                                                      \
    X(DrawArraysIndirect, DRAWARRAYSINDIRECT)                                                      \
    X(DrawElementsIndirect, DRAWELEMENTSINDIRECT)                                                  \
    X(DrawElementsInstanced, DRAWELEMENTSINSTANCED)                                                \
    X(Enable, ENABLE)                                                                              \
    X(EnableVertexAttribArray, ENABLEVERTEXATTRIBARRAY)                                            \
    X(Enablei, ENABLEI)                                                                            \
    X(FramebufferParameteri, FRAMEBUFFERPARAMETERI)                                                \
    X(FramebufferTexture, FRAMEBUFFERTEXTURE)                                                      \
    X(FrontFace, FRONTFACE)                                                                        \
    X(GenBuffers, GENBUFFERS)                                                                      \
    X(GenFramebuffers, GENFRAMEBUFFERS)                                                            \
    X(GenSamplers, GENSAMPLERS)                                                                    \
    X(GenTextures, GENTEXTURES)                                                                    \
    X(GenVertexArrays, GENVERTEXARRAYS)                                                            \
    X(GetBooleani_v, GETBOOLEANI_V)                                                                \
    X(GetBufferParameteri64v, GETBUFFERPARAMETERI64V)                                              \
    X(GetBufferSubData, GETBUFFERSUBDATA)                                                          \
    X(GetDoublei_v, GETDOUBLEI_V)                                                                  \
    X(GetError, GETERROR)                                                                          \
    X(GetFloati_v, GETFLOATI_V)                                                                    \
    X(GetFloatv, GETFLOATV)                                                                        \
    X(GetInteger64i_v, GETINTEGER64I_V)                                                            \
    X(GetIntegeri_v, GETINTEGERI_V)                                                                \
    X(GetIntegerv, GETINTEGERV)                                                                    \
    X(GetProgramInfoLog, GETPROGRAMINFOLOG)                                                        \
    X(GetProgramiv, GETPROGRAMIV)                                                                  \
    X(GetShaderInfoLog, GETSHADERINFOLOG)                                                          \
    X(GetShaderiv, GETSHADERIV)                                                                    \
    X(GetString, GETSTRING)                                                                        \
    X(GetStringi, GETSTRINGI)                                                                      \
    X(GetTexLevelParameteriv, GETTEXLEVELPARAMETERIV)                                              \
    X(IsBuffer, ISBUFFER)                                                                          \
    X(IsEnabled, ISENABLED)                                                                        \
    X(IsEnabledi, ISENABLEDI)                                                                      \
    X(IsTexture, ISTEXTURE)                                                                        \
    X(LineWidth, LINEWIDTH)                                                                        \
    X(LinkProgram, LINKPROGRAM)                                                                    \
    X(MemoryBarrier, MEMORYBARRIER)                                                                \
    X(PolygonMode, POLYGONMODE)                                                                    \
    X(PolygonOffset, POLYGONOFFSET)                                                                \
    X(ProvokingVertex, PROVOKINGVERTEX)                                                            \
    X(SamplerParameteri, SAMPLERPARAMETERI)                                                        \
    X(ScissorIndexedv, SCISSORINDEXEDV)                                                            \
    X(ShaderSource, SHADERSOURCE)                                                                  \
    X(StencilFunc, STENCILFUNC)                                                                    \
    X(StencilFuncSeparate, STENCILFUNCSEPARATE)                                                    \
    X(StencilMask, STENCILMASK)                                                                    \
    X(StencilMaskSeparate, STENCILMASKSEPARATE)                                                    \
    X(StencilOp, STENCILOP)                                                                        \
    X(StencilOpSeparate, STENCILOPSEPARATE)                                                        \
    X(TexBuffer, TEXBUFFER)                                                                        \
    X(TexParameteri, TEXPARAMETERI)                                                                \
    X(TexStorage2D, TEXSTORAGE2D)                                                                  \
    X(Uniform1f, UNIFORM1F)                                                                        \
    X(Uniform1i, UNIFORM1I)                                                                        \
    X(Uniform1ui, UNIFORM1UI)                                                                      \
    X(Uniform3i, UNIFORM3I)                                                                        \
    X(Uniform4fv, UNIFORM4FV)                                                                      \
    X(UseProgram, USEPROGRAM)                                                                      \
    X(VertexAttribPointer, VERTEXATTRIBPOINTER)                                                    \
    X(Viewport, VIEWPORT)                                                                          \
    X(ViewportIndexedfv, VIEWPORTINDEXEDFV)

// Loaded, but usable only where the driver has the extension.
#define GL_OPTIONAL_FUNCTIONS(X)                                                                   \
    X(ClipControl, CLIPCONTROL)                                                                    \
    X(PolygonOffsetClamp, POLYGONOFFSETCLAMP)                                                      \
    X(ConservativeRasterParameteriNV, CONSERVATIVERASTERPARAMETERINV)

#endif
