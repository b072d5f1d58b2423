# TEGULA_OPTIONAL(NAME, AVAILABLE, WHAT-IS-MISSING, [WHAT-IT-GIVES]): resolves --with-NAME to yes or no.
AC_DEFUN([TEGULA_OPTIONAL], [
  AS_IF([test "$with_$1" = yes && test "$2" = no], [AC_MSG_ERROR([--with-$1 needs $3])],
        [test "$with_$1" != no && test "$2" = no],
        [tegula_left_out="$tegula_left_out|Support for $4 is left out: it needs $3."])
  test "$with_$1" = no || with_$1=$2
])

# TEGULA_FILE_LIBRARY(NAME, WHAT-IT-GIVES, [MORE]): the same for a library of the commands, which has been
# looked for with the answer in $found. It defines HAVE_NAME and the conditional NAME.
AC_DEFUN([TEGULA_FILE_LIBRARY], [
  AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [leave out $2])])
  TEGULA_OPTIONAL([$1], [$found], [$1$3], [$2])
  AS_IF([test $with_$1 = yes], [AC_DEFINE([HAVE_]m4_toupper([$1]), [1], [Define if $1 is used.])],
        [m4_toupper([$1])_LIBS=])
  AC_SUBST(m4_toupper([$1])[_LIBS])
  AM_CONDITIONAL(m4_toupper([$1]), [test $with_$1 = yes])
])
