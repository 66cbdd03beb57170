/* NVRTC, which is opened when it is first needed. */
#ifndef CUSHIM_CUDA_FORMULA_COMPILER_H
#define CUSHIM_CUDA_FORMULA_COMPILER_H

/* Returns the machine code, which the caller frees, or NULL if NVRTC is missing or cannot compile
 * the source for that GPU. CUSHIM_TRACE then says why. One thread at a time may call it. */
void *compile_kernel(const char *source, int compute_capability);

#endif
