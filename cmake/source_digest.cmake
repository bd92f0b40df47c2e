# cmake -DROOT=checkout -DHEADER=file -P source_digest.cmake
# Digests the library's source, so that no build takes another's cached plans. The result is the
# same wherever, and by whatever compiler, the source is built.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch] ${ROOT}/src/*.inc ${ROOT}/include/*.h)
list(SORT files)
set(digests)
foreach(name ${files})
  file(SHA256 ${ROOT}/${name} digest)
  string(APPEND digests "${name} ${digest}\n")
endforeach()
string(SHA256 digest "${digests}")
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define WF_SOURCE_DIGEST \"${digest}\"\n")
