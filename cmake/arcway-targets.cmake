# What the libraries are called and what they link to. A build and an install both read this.

if(WIN32)
  set(arcway_shared_file arcway.dll)
  set(arcway_system_libraries kernel32 ntdll userenv ws2_32 dbghelp)
elseif(APPLE)
  set(arcway_shared_file libarcway.dylib)
  set(arcway_system_libraries m)
elseif(ANDROID)
  set(arcway_shared_file libarcway.so)
  set(arcway_system_libraries dl log m)
else()
  set(arcway_shared_file libarcway.so)
  set(arcway_system_libraries pthread dl m)
endif()

if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC" OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
  set(arcway_static_file arcway.lib)
  set(arcway_import_file arcway.dll.lib)
else()
  set(arcway_static_file libarcway.a)
  set(arcway_import_file libarcway.dll.a)
endif()

# arcway_import(<target> STATIC|SHARED <include dir> <library dir> <DLL dir>)
function(arcway_import target kind include_dir lib_dir dll_dir)
  add_library(${target} ${kind} IMPORTED GLOBAL)
  set_target_properties(${target} PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${include_dir}")
  if(kind STREQUAL "STATIC")
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${lib_dir}/${arcway_static_file}"
      INTERFACE_LINK_LIBRARIES "${arcway_system_libraries}")
  elseif(WIN32)
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${dll_dir}/${arcway_shared_file}"
      IMPORTED_IMPLIB "${lib_dir}/${arcway_import_file}")
  else()
    set(soname ${arcway_shared_file})
    if(APPLE)
      set(soname @rpath/${soname})
    endif()
    set_target_properties(${target} PROPERTIES
      IMPORTED_LOCATION "${lib_dir}/${arcway_shared_file}"
      IMPORTED_SONAME ${soname})
  endif()
endfunction()

# Defines arcway::arcway, arcway::static and, if `has_shared`, arcway::shared.
function(arcway_import_all has_shared include_dir lib_dir dll_dir)
  set(dirs "${include_dir}" "${lib_dir}" "${dll_dir}")
  arcway_import(arcway::static STATIC ${dirs})
  if(has_shared)
    arcway_import(arcway::shared SHARED ${dirs})
  endif()
  if(has_shared AND (ARCWAY_SHARED OR (BUILD_SHARED_LIBS AND NOT DEFINED ARCWAY_SHARED)))
    arcway_import(arcway::arcway SHARED ${dirs})
  else()
    arcway_import(arcway::arcway STATIC ${dirs})
  endif()
endfunction()
