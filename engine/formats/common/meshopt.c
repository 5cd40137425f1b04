#include "formats/common/meshopt.h"

DIO_LIBRARY_DEFINE(dio_meshopt, "libmeshoptimizer.so.2d", DIO_MESHOPT_FUNCTIONS);
