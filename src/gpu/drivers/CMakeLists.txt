target_sources(wefft_objects PRIVATE
  cuda.c cuda_context.c library.c nvidia.c nvrtc.c opencl.c opencl_context.c)
