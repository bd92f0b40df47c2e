# Peers that have to be compiled from the user's copy of their source. Each becomes a module that
# `wefft bench` loads if it is there.
set(WEFFT_VKFFT_INCLUDE "" CACHE PATH "The folder with vkFFT.h, to race VkFFT")
set(WEFFT_DUCC_INCLUDE "" CACHE PATH "The folder with ducc0/, to race ducc0")
set(WEFFT_DUCC_FLAGS "-march=native" CACHE STRING "Compiler flags that select ducc0's vectors")

add_custom_target(wefft_peer_modules)

function(wefft_peer_module name)
  add_library(${name} MODULE ${ARGN} ${PROJECT_SOURCE_DIR}/cli/message.c)
  add_dependencies(wefft_peer_modules ${name})
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/bench ${PROJECT_SOURCE_DIR}/cli ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE m)
  set_target_properties(${name} PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/peers)
endfunction()

function(wefft_vkfft_module backend number)
  set(name wefft-peer-vkfft-${backend})
  wefft_peer_module(${name} vkfft.c)
  target_include_directories(${name} SYSTEM PRIVATE ${WEFFT_VKFFT_INCLUDE})
  target_compile_definitions(${name} PRIVATE VKFFT_BACKEND=${number} CL_TARGET_OPENCL_VERSION=120)
  # Its host code only writes and launches kernels, and is slow to optimise.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

if(WEFFT_VKFFT_INCLUDE)
  find_package(CUDAToolkit QUIET)
  if(TARGET CUDA::nvrtc AND TARGET CUDA::cuda_driver)
    wefft_vkfft_module(cuda 1 CUDA::cudart CUDA::nvrtc CUDA::cuda_driver)
  else()
    message(STATUS "No VkFFT module for CUDA: the toolkit was not found")
  endif()

  find_path(WEFFT_OPENCL_INCLUDE CL/cl.h
    HINTS ${WEFFT_VKFFT_INCLUDE} PATHS ${CUDAToolkit_INCLUDE_DIRS})
  find_library(WEFFT_OPENCL_LIBRARY NAMES OpenCL libOpenCL.so.1 PATHS ${CUDAToolkit_LIBRARY_DIR})
  if(WEFFT_OPENCL_INCLUDE AND WEFFT_OPENCL_LIBRARY)
    wefft_vkfft_module(opencl 3 ${WEFFT_OPENCL_LIBRARY})
    target_include_directories(wefft-peer-vkfft-opencl SYSTEM PRIVATE ${WEFFT_OPENCL_INCLUDE})
  else()
    message(STATUS "No VkFFT module for OpenCL: its headers or its loader were not found")
  endif()
endif()

if(WEFFT_DUCC_INCLUDE)
  enable_language(CXX)
  set(support_sources mav.cc string_utils.cc threading.cc)
  list(TRANSFORM support_sources PREPEND ${WEFFT_DUCC_INCLUDE}/ducc0/infra/)
  wefft_peer_module(wefft-peer-ducc-cpu ducc.cpp ${support_sources})
  target_include_directories(wefft-peer-ducc-cpu SYSTEM PRIVATE ${WEFFT_DUCC_INCLUDE})
  separate_arguments(vector_flags NATIVE_COMMAND "${WEFFT_DUCC_FLAGS}")
  # These replace the project's warnings, some of which are for C alone. ducc0's own build uses
  # -ffast-math; it is kept from the linker, where it would flush denormals for every contender.
  set_target_properties(wefft-peer-ducc-cpu PROPERTIES
    COMPILE_OPTIONS "-ffast-math;${vector_flags}" CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
endif()
