# Checks that each name in HEADERS is in a record, so that none is released unguarded.
file(READ ${CMAKE_CURRENT_LIST_DIR}/core.inc core)
file(READ ${CMAKE_CURRENT_LIST_DIR}/mpi.inc mpi)
string(REGEX MATCHALL "[A-Za-z_0-9]+" recorded "${core} ${mpi}")

file(GLOB headers ${HEADERS}/*.h)
set(missing "")
foreach(header ${headers})
  file(READ ${header} text)
  string(REGEX MATCHALL "WEFFT_[A-Z_0-9]+|wefft_[a-z_0-9]+" names "${text}")
  list(APPEND missing ${names})
endforeach()
if(NOT missing)
  message(FATAL_ERROR "there are no headers in ${HEADERS}")
endif()

# Helpers of macros end in an underscore. The rest are no part of the binary interface.
list(FILTER missing EXCLUDE REGEX "_$|_H$|^WEFFT_VERSION_")
list(REMOVE_ITEM missing ${recorded} WEFFT_API WEFFT_DEFINE_CODE WEFFT_CACHE wefft_flags
  wefft_pme_sum wefft_mpi)
list(REMOVE_DUPLICATES missing)
if(missing)
  message(FATAL_ERROR "add these to a record in tests/abi: ${missing}")
endif()
