# TEGULA_SCOTCH: finds Scotch, which orders sparse matrices. It has no pkg-config file, and Debian
# keeps its header in a folder of its own.
AC_DEFUN([TEGULA_SCOTCH], [
  AC_CHECK_HEADERS([scotch.h scotch/scotch.h], [scotch_found=yes; break], [scotch_found=no],
    [#include <stdint.h>
     #include <stdio.h>])
  AC_CHECK_LIB([scotch], [SCOTCH_graphOrder], [:], [scotch_found=no], [-lscotcherr])
  AS_IF([test $scotch_found = no],
    [AC_MSG_ERROR([Scotch 6 or later is needed: Debian's libscotch-dev, or conda-forge's scotch])])
  AC_SUBST([SCOTCH_LIBS], ["-lscotch -lscotcherr"])
])
