# Writes the files under FOLDER to OUTPUT as C++ initializers. Run by kerf_embed().

file(GLOB_RECURSE files RELATIVE ${FOLDER} ${FOLDER}/*)
file(WRITE ${OUTPUT} "")
foreach(file IN LISTS files)
  file(READ ${FOLDER}/${file} text)
  file(APPEND ${OUTPUT} "{\"${file}\", R\"embedded(${text})embedded\"},\n")
endforeach()
