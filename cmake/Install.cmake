# What `cmake --install` lays out, and the packages that CPack makes of it. No file names the
# prefix, so the tree can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS ${public_libraries} EXPORT scaphe INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/scaphe)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/scaphe)
install(EXPORT scaphe NAMESPACE scaphe:: FILE scaphe-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(scaphe-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/scaphe-config.cmake ${PROJECT_BINARY_DIR}/scaphe-config-version.cmake
        DESTINATION ${package_folder})

function(install_pkg_config module library description private_libraries)
  file(RELATIVE_PATH prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
  file(RELATIVE_PATH include_folder ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/scaphe.pc.in ${module}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_pkg_config(scaphe scaphe "Exact shadows on the CPU" "-pthread -lm")
if(SCAPHE_BUILD_GL)
  install_pkg_config(scaphe-gl scaphe_gl "Exact shadows in an OpenGL 4.3 context" -lm)
endif()

if(NOT SCAPHE_BUILD_COMMAND)
  return()
endif()

install(TARGETS scaphe_command)
if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(
    OUTPUT scaphe.1
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:scaphe_command> -DVERSION=${PROJECT_VERSION}
            -DOUTPUT=scaphe.1 -P ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake
    DEPENDS scaphe_command ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake)
  add_custom_target(man_page ALL DEPENDS scaphe.1)
  install(FILES ${PROJECT_BINARY_DIR}/scaphe.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME scaphe-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The Scaphe maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The scaphe command, with the libraries and headers behind it.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, where dpkg-shlibdeps cannot see them.
string(REGEX MATCH "^[0-9]+" assimp_major ${ASSIMP_VERSION})
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libassimp${assimp_major}, libegl1, libgl1, libgl1-mesa-dri, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS fonts-dejavu-core)
include(CPack)
