# Each drop-in has a folder of tests.
add_subdirectory(fftw)
add_subdirectory(cufft)
add_subdirectory(clfft)
