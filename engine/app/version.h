/* version.h: the one place where it is written. The package, the man page and the pkg-config file
 * take it from `diorama --version`. */
#pragma once

#define DIO_VERSION "1.0.0"
