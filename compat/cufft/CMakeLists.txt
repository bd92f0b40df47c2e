wefft_drop_in(wefft_cufft cufft cufft 12
  device.c execute.c handles.c plan.c planning.c request.c settings.c unsupported.c variants.c
  version.c)
target_link_libraries(wefft_cufft PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# With -Bsymbolic its calls to itself stay inside it, even if the real cuFFT is loaded too.
set(symbol_map ${CMAKE_CURRENT_SOURCE_DIR}/symbols.map)
target_link_options(wefft_cufft PRIVATE LINKER:--version-script=${symbol_map} LINKER:-Bsymbolic)
set_target_properties(wefft_cufft PROPERTIES LINK_DEPENDS ${symbol_map})
