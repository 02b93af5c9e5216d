cmake_minimum_required(VERSION 3.20)
project(search NONE)

find_program(XOP xop REQUIRED)

# Compiles the op called `name` to <name>.mlir and <name>.json in the build folder. Further arguments go to xop.
function(xop_module name source)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(
    OUTPUT ${stem}.mlir ${stem}.json
    COMMAND ${XOP} compile ${CMAKE_CURRENT_SOURCE_DIR}/${source} --op ${name} ${ARGN}
            -o ${stem}.mlir --manifest --depfile ${stem}.d
    DEPENDS ${source}
    DEPFILE ${stem}.d
    VERBATIM)
  add_custom_target(${name}_module ALL DEPENDS ${stem}.mlir)
endfunction()

xop_module(search search.xop -D B=8)
