#include "formats/common/meshopt.h"

DIO_LIBRARY_DEFINE(dio_meshopt, DIO_SONAME(meshoptimizer), DIO_MESHOPT_FUNCTIONS);
