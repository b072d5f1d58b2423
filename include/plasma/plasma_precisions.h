/* Includes the file that PLASMA_EACH names once per precision. */

#define PLASMA_NAME(name) PLASMA_JOIN(PLASMA_, name)
#define PLASMA_WORKSPACE(name) PLASMA_JOIN(PLASMA_Alloc_Workspace_, name)
#define PLASMA_MIXED(name) PLASMA_JOIN_MIXED(PLASMA_, name)
#define PLASMA_HE(name) PLASMA_HERMITIAN(PLASMA_, name)
#define PLASMA_HE_WORKSPACE(name) PLASMA_HERMITIAN(PLASMA_Alloc_Workspace_, name)

#define PLASMA_JOIN(prefix, name) prefix##s##name
#define PLASMA_S float
#define PLASMA_R float
#define PLASMA_TYPE PlasmaRealFloat
#define PLASMA_IS_COMPLEX 0
#define PLASMA_EITHER(real_name, complex_name) PLASMA_NAME(real_name)
#define PLASMA_HERMITIAN(prefix, name) PLASMA_JOIN(prefix, sy##name)
#include PLASMA_EACH
#undef PLASMA_JOIN
#undef PLASMA_S
#undef PLASMA_R
#undef PLASMA_TYPE
#undef PLASMA_IS_COMPLEX
#undef PLASMA_EITHER
#undef PLASMA_HERMITIAN

#define PLASMA_JOIN(prefix, name) prefix##d##name
#define PLASMA_JOIN_MIXED(prefix, name) prefix##ds##name
#define PLASMA_S double
#define PLASMA_R double
#define PLASMA_TYPE PlasmaRealDouble
#define PLASMA_IS_COMPLEX 0
#define PLASMA_EITHER(real_name, complex_name) PLASMA_NAME(real_name)
#define PLASMA_HERMITIAN(prefix, name) PLASMA_JOIN(prefix, sy##name)
#include PLASMA_EACH
#undef PLASMA_JOIN
#undef PLASMA_S
#undef PLASMA_R
#undef PLASMA_TYPE
#undef PLASMA_IS_COMPLEX
#undef PLASMA_EITHER
#undef PLASMA_HERMITIAN
#undef PLASMA_JOIN_MIXED

#define PLASMA_JOIN(prefix, name) prefix##c##name
#define PLASMA_S PLASMA_Complex32_t
#define PLASMA_R float
#define PLASMA_TYPE PlasmaComplexFloat
#define PLASMA_IS_COMPLEX 1
#define PLASMA_EITHER(real_name, complex_name) PLASMA_NAME(complex_name)
#define PLASMA_HERMITIAN(prefix, name) PLASMA_JOIN(prefix, he##name)
#include PLASMA_EACH
#undef PLASMA_JOIN
#undef PLASMA_S
#undef PLASMA_R
#undef PLASMA_TYPE
#undef PLASMA_IS_COMPLEX
#undef PLASMA_EITHER
#undef PLASMA_HERMITIAN

#define PLASMA_JOIN(prefix, name) prefix##z##name
#define PLASMA_JOIN_MIXED(prefix, name) prefix##zc##name
#define PLASMA_S PLASMA_Complex64_t
#define PLASMA_R double
#define PLASMA_TYPE PlasmaComplexDouble
#define PLASMA_IS_COMPLEX 1
#define PLASMA_EITHER(real_name, complex_name) PLASMA_NAME(complex_name)
#define PLASMA_HERMITIAN(prefix, name) PLASMA_JOIN(prefix, he##name)
#include PLASMA_EACH
#undef PLASMA_JOIN
#undef PLASMA_S
#undef PLASMA_R
#undef PLASMA_TYPE
#undef PLASMA_IS_COMPLEX
#undef PLASMA_EITHER
#undef PLASMA_HERMITIAN
#undef PLASMA_JOIN_MIXED

#undef PLASMA_NAME
#undef PLASMA_MIXED
#undef PLASMA_WORKSPACE
#undef PLASMA_HE
#undef PLASMA_HE_WORKSPACE
#undef PLASMA_EACH
