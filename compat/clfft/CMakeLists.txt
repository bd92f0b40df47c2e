wefft_drop_in(wefft_clfft clfft clFFT 2
  bake.c devices.c enqueue.c getters.c handles.c lifetime.c opencl.c problem.c setters.c settings.c)
target_link_libraries(wefft_clfft PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# With -Bsymbolic its calls to itself stay inside it, even if the real clFFT is loaded too.
target_link_options(wefft_clfft PRIVATE LINKER:-Bsymbolic)
