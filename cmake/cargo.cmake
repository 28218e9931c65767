# Runs Cargo, and puts the finished libraries in `arcway_lib_dir`. They are optimised whatever the
# build type, so a game's debug build runs at full speed.

find_program(ARCWAY_CARGO cargo PATHS "$ENV{HOME}/.cargo/bin" "$ENV{USERPROFILE}/.cargo/bin")
if(NOT ARCWAY_CARGO)
  message(FATAL_ERROR "Building arcway needs Rust, and cargo was not found. Install Rust, or "
                      "use a release archive with find_package(arcway CONFIG), which needs none.")
endif()
if((CMAKE_CROSSCOMPILING OR MINGW) AND NOT ARCWAY_RUST_TARGET)
  message(FATAL_ERROR "Set ARCWAY_RUST_TARGET to the Rust target that matches your compiler, such "
                      "as aarch64-linux-android, aarch64-apple-ios or x86_64-pc-windows-gnu.")
endif()

set(arcway_lib_dir "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${arcway_lib_dir}")

set(cargo_dir "${ARCWAY_CARGO_TARGET_DIR}/release")
set(cargo_options --crate-type staticlib)
set(rustc_options "")
set(arcway_files ${arcway_static_file})
if(ARCWAY_RUST_TARGET)
  set(cargo_dir "${ARCWAY_CARGO_TARGET_DIR}/${ARCWAY_RUST_TARGET}/release")
  list(APPEND cargo_options --target ${ARCWAY_RUST_TARGET})
endif()

# Not every target of a cross build has shared libraries, so there it is made only on request.
set(arcway_has_shared OFF)
if(ARCWAY_SHARED OR NOT CMAKE_CROSSCOMPILING)
  set(arcway_has_shared ON)
  list(APPEND cargo_options --crate-type cdylib)
  list(APPEND rustc_options -Cstrip=symbols)
  list(APPEND arcway_files ${arcway_shared_file})
  if(WIN32)
    list(APPEND arcway_files ${arcway_import_file})
  elseif(APPLE)
    list(APPEND rustc_options -Clink-arg=-Wl,-install_name,@rpath/${arcway_shared_file})
  else()
    list(APPEND rustc_options -Clink-arg=-Wl,-soname,${arcway_shared_file})
  endif()
  if(CMAKE_CROSSCOMPILING AND NOT MSVC)
    list(APPEND rustc_options "-Clinker=${CMAKE_C_COMPILER}")
    if(CMAKE_C_COMPILER_TARGET)
      list(APPEND rustc_options -Clink-arg=--target=${CMAKE_C_COMPILER_TARGET})
    endif()
  endif()
endif()

# Cargo knows what is stale, so it always runs. It cannot reach the jobserver that MAKEFLAGS names.
list(TRANSFORM arcway_files PREPEND "${cargo_dir}/" OUTPUT_VARIABLE cargo_files)
add_custom_target(arcway_cargo
  COMMAND "${CMAKE_COMMAND}" -E env --unset=MAKEFLAGS --unset=MFLAGS
          "${ARCWAY_CARGO}" rustc --lib --release --locked --target-dir "${ARCWAY_CARGO_TARGET_DIR}"
          ${cargo_options} -- ${rustc_options}
  BYPRODUCTS ${cargo_files}
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  USES_TERMINAL VERBATIM)

foreach(file IN LISTS arcway_files)
  set(from "${cargo_dir}/${file}")
  set(to "${arcway_lib_dir}/${file}")
  set(commands COMMAND "${CMAKE_COMMAND}" -E copy "${from}" "${to}")
  if(file STREQUAL arcway_static_file AND CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
    # Rust's archive also defines its runtime and parts of libm, which would clash with another
    # Rust library and replace the program's own maths. LTO leaves all of arcway in one object:
    # take that and what it calls, and hide every other name. The linker merges DW.ref.* by name
    # even when it is hidden, so that one is renamed.
    set(commands
      COMMAND "${CMAKE_LINKER}" -r -u arcway_version -o arcway.o "${from}"
      COMMAND "${CMAKE_OBJCOPY}" --strip-debug --remove-section=.llvmbc --remove-section=.llvmcmd
              --redefine-sym DW.ref.rust_eh_personality=DW.ref.arcway_eh_personality
              --wildcard --keep-global-symbol=arcway_* arcway.o
      COMMAND "${CMAKE_AR}" rcs "${to}" arcway.o)
  endif()
  add_custom_command(OUTPUT "${to}" ${commands} DEPENDS "${from}" VERBATIM)
endforeach()

list(TRANSFORM arcway_files PREPEND "${arcway_lib_dir}/")
add_custom_target(arcway_build ALL DEPENDS ${arcway_files})
add_dependencies(arcway_build arcway_cargo)

arcway_import_all(${arcway_has_shared}
  "${PROJECT_SOURCE_DIR}/include" "${arcway_lib_dir}" "${arcway_lib_dir}")
foreach(target arcway::arcway arcway::static arcway::shared)
  if(TARGET ${target})
    add_dependencies(${target} arcway_build)
  endif()
endforeach()
