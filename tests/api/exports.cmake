# Checks that LIBRARY exports the functions that HEADERS declare, and nothing else.
file(GLOB headers ${HEADERS}/*.h)
if(OF_MPI)
  set(headers ${HEADERS}/mpi.h)
else()
  list(REMOVE_ITEM headers ${HEADERS}/mpi.h)
endif()
set(declared "")
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "WEFFT_API [a-z_0-9 *\n]+\\(" declarations "${text}")
  list(FILTER declarations INCLUDE REGEX "wefft_[a-z_0-9]+\\($")
  list(TRANSFORM declarations REPLACE "^.*[ *\n](wefft_[a-z_0-9]+)\\($" "\\1")
  list(APPEND declared ${declarations})
endforeach()

execute_process(COMMAND ${NM} --dynamic --defined-only --format=posix ${LIBRARY}
  OUTPUT_VARIABLE listing)
string(REGEX MATCHALL "[^\n]+" exported "${listing}")
list(TRANSFORM exported REPLACE "[ @].*" "")
list(REMOVE_ITEM exported _init _fini _edata _end __bss_start) # some linkers add these

list(SORT declared)
list(SORT exported)
if(NOT declared OR NOT declared STREQUAL exported)
  message(FATAL_ERROR "declared: ${declared}\nexported: ${exported}")
endif()
