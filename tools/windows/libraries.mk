# The libraries inside diorama.exe, as one archive with its headers and licences. libraries.sh runs this.
#
# Their own build systems would spend longer probing the compiler than compiling, and would build encoders and
# tools that the engine never calls. So each is described here, under its Debian source package's name:
#
#   NAME.sources  compiled one by one          NAME.folders  searched for headers
#   NAME.joined   compiled as a single unit    NAME.defines  what its configure script would have found
#   NAME.headers  what the engine includes     NAME.flags    anything else
#
# Paths are patterns within the package.

packages := harfbuzz draco tinyexr libsdl2 lua5.4 freetype fribidi utf8proc jansson libphysfs libarchive xz-utils \
    bzip2 libdeflate libpng1.6 libjpeg-turbo libwebp meshoptimizer libsoxr libsndfile libogg libvorbis opus flac \
    mpg123 cmocka

tools := x86_64-w64-mingw32
# MinGW's printf and strtod round as glibc's do, and Microsoft's do not.
flags := -O2 -w -pipe -ffp-contract=off -DNDEBUG -D__USE_MINGW_ANSI_STDIO -Iinclude -Iconfiguration
# For code that is not worth the compiler's time.
quick := -O1
# For code that includes windows.h, which takes longer to read than most files take to compile.
lean := -DWIN32_LEAN_AND_MEAN -D_X86INTRIN_H_INCLUDED
have = $(1:%=HAVE_%)

# ---- Scripts, text and archives

lua5.4.joined := src/l*.c
lua5.4.except := src/lua.c src/luac.c
lua5.4.headers := src/lua.h src/lualib.h src/lauxlib.h src/luaconf.h
lua5.4.defines := LUA_COMPAT_5_3 LUA_CORE LUA_LIB __USE_MINGW_SETJMP_NON_SEH # or every yield unwinds the stack

jansson.sources := src/*.c
jansson.headers := src/jansson.h
jansson.defines := $(call have,STDINT_H UNISTD_H) USE_WINDOWS_CRYPTOAPI

utf8proc.sources := utf8proc.c
utf8proc.headers := utf8proc.h
utf8proc.defines := UTF8PROC_STATIC

freetype.sources := $(addprefix src/,$(addprefix base/ft,base.c init.c system.c debug.c bbox.c bitmap.c mm.c glyph.c) \
    truetype/truetype.c cff/cff.c type1/type1.c sfnt/sfnt.c psaux/psaux.c psnames/psnames.c smooth/smooth.c \
    gzip/ftgzip.c)
freetype.headers := include/ft2build.h include/freetype
freetype.defines := FT2_BUILD_LIBRARY FT_CONFIG_OPTION_SYSTEM_ZLIB FT_CONFIG_MODULES_H='<freetype_modules.h>'
freetype.flags := $(quick)

harfbuzz.sources := src/harfbuzz.cc
harfbuzz.headers := src/hb*.h
harfbuzz.defines := $(call have,FREETYPE) $(addprefix HB_NO_,AAT COLOR DRAW MATH META NAME STYLE OT_FONT \
    BUFFER_SERIALIZE BUFFER_VERIFY FACE_COLLECT_UNICODES LAYOUT_FEATURE_PARAMS OPEN)
harfbuzz.flags := $(quick) -fno-exceptions -fno-rtti

fribidi.sources := $(addprefix lib/fribidi,.c -bidi.c -bidi-types.c -brackets.c -mirroring.c -run.c)
fribidi.headers := lib/fribidi*.h
fribidi.defines := STDC_HEADERS $(call have,STDLIB_H STRING_H STRINGIZE)

libphysfs.sources := $(addprefix src/physfs,.c _byteorder.c _unicode.c _platform_windows.c _archiver_*.c)
libphysfs.headers := src/physfs.h
libphysfs.defines := PHYSFS_SUPPORTS_7Z=0
libphysfs.flags := $(quick) $(lean)

libarchive.sources := $(addprefix libarchive/archive_,$(addsuffix .c,acl check_magic cryptor entry entry_sparse \
    entry_xattr hmac ppmd7 ppmd8 random rb read read_add_passphrase read_open_fd read_open_memory \
    read_support_format_7zip read_support_format_zip string string_sprintf util virtual windows write \
    write_set_format write_set_format_zip write_set_passphrase))
libarchive.headers := libarchive/archive.h libarchive/archive_entry.h
libarchive.defines := LIBARCHIVE_STATIC HAVE_CONFIG_H __LIBARCHIVE_CONFIG_H_INCLUDED SIZEOF_WCHAR_T=2 uid_t=short gid_t=short id_t=short \
    $(call have,ZLIB_H BZLIB_H LZMA_H LIBLZMA WINCRYPT_H CTYPE_H ERRNO_H FCNTL_H IO_H LIMITS_H NL_LANGINFO STDARG_H \
    INTTYPES_H STDINT_H STDLIB_H STRING_H SYS_STAT_H SYS_TYPES_H TIME_H UNISTD_H WCHAR_H WCSCPY WCSLEN WMEMCMP WMEMCPY \
    WMEMMOVE $(addprefix DECL_,SIZE_MAX SSIZE_MAX UINT32_MAX INT32_MAX INT32_MIN UINT64_MAX INT64_MAX \
    INT64_MIN UINTMAX_MAX INTMAX_MAX INTMAX_MIN))
# Names are UTF-8, which is code page 65001, whatever C's locale says.
libarchive.flags := $(quick) $(lean) -D_INC_LOCALE -D'setlocale(...)="any.65001"' -D'nl_langinfo(...)="UTF-8"'

xz-utils.sources := $(addprefix src/liblzma/,$(addprefix common/,common.c filter_common.c filter_decoder.c \
    alone_decoder.c stream_decoder.c block_decoder.c block_header_decoder.c block_util.c filter_flags_decoder.c \
    index_hash.c stream_flags_common.c stream_flags_decoder.c vli_decoder.c vli_size.c) lz/lz_decoder.c \
    lzma/lzma*_decoder.c check/check.c check/crc*_small.c simple/*.c delta/delta_common.c delta/delta_decoder.c)
xz-utils.except := src/liblzma/simple/simple_encoder.c
xz-utils.headers := src/liblzma/api/lzma.h src/liblzma/api/lzma
xz-utils.folders := src/common $(addprefix src/liblzma/,common check lz lzma rangecoder simple delta)
xz-utils.defines := $(call have,SMALL STDBOOL_H STDINT_H INTTYPES_H STRING_H LIMITS_H CHECK_CRC32 CHECK_CRC64 \
    FUNC_ATTRIBUTE_CONSTRUCTOR $(addprefix DECODER_,LZMA1 LZMA2 DELTA X86 ARM ARMTHUMB ARM64 POWERPC IA64 SPARC))

bzip2.sources := bzlib.c decompress.c compress.c blocksort.c huffman.c crctable.c randtable.c
bzip2.headers := bzlib.h
bzip2.flags := $(quick) $(lean)

libdeflate.sources := lib/*.c lib/x86/*.c
libdeflate.headers := libdeflate.h

# ---- Pictures and meshes

libpng1.6.sources := png*.c
libpng1.6.except := pngtest.c
libpng1.6.headers := png.h pngconf.h
libpng1.6.flags := $(lean)

libjpeg-turbo.sources := j[acdefimqsu]*.c turbojpeg.c transupp.c rdbmp.c rdppm.c wrbmp.c wrppm.c
libjpeg-turbo.except := jccolext.c jcstest.c jdcol565.c jdcolext.c jdmrg565.c jdmrgext.c jstdhuff.c
libjpeg-turbo.headers := turbojpeg.h
libjpeg-turbo.defines := BMP_SUPPORTED PPM_SUPPORTED

libwebp.sources := src/dec/*.c $(addprefix src/dsp/,alpha_processing.c cpu.c dec.c dec_clip_tables.c filters.c \
    lossless.c rescaler.c upsampling.c yuv.c) $(addprefix src/utils/,$(addsuffix utils.c,bit_reader_ color_cache_ \
    filters_ huffman_ quant_levels_dec_ random_ rescaler_ thread_) utils.c)
libwebp.headers := src/webp
libwebp.defines := HAVE_CONFIG_H

tinyexr.sources := tinyexr.cc
tinyexr.headers := tinyexr.h
tinyexr.flags := $(quick)

meshoptimizer.sources := src/*.cpp
meshoptimizer.headers := src/meshoptimizer.h

draco.joined := $(addprefix src/draco/,attributes/*.cc core/*.cc point_cloud/point_cloud.cc \
    $(addprefix mesh/,mesh.cc *corner_table.cc mesh_misc_functions.cc) metadata/*metadata.cc metadata/*decoder.cc \
    $(addprefix compression/,decode.cc */*decoder.cc */*decoders_controller.cc */*decoder_impl.cc */*decoding.cc))
draco.except := src/draco/*/*_test*.cc src/draco/core/cycle_timer.cc src/draco/compression/point_cloud/*_[sk]*.cc \
    src/draco/compression/attributes/kd_tree*.cc
draco.headers := src/draco
draco.flags := $(quick)

# ---- Sound

libsoxr.sources := $(addprefix src/,soxr.c data-io.c dbesi0.c filter.c fft4g64.c cr.c cr32.c fft4g32.c cr64.c \
    cr32s.c pffft32s.c util32s.c)
libsoxr.headers := src/soxr.h
libsoxr.defines := SOXR_LIB $(call have,FENV_H STDBOOL_H STDINT_H LRINT) \
    $(addprefix WITH_,PFFFT CR32 CR32S CR64 HI_PREC_CLOCK) WITH_CR64S=0 AVCODEC_FOUND=0

libsndfile.sources := src/*.c src/*/*.c
libsndfile.except := src/test_*.c src/*/*_test.c src/new.c src/windows.c
libsndfile.headers := include/sndfile.h
libsndfile.folders := src
libsndfile.defines := FLAC__NO_DLL COMPILER_IS_GCC CPU_IS_LITTLE_ENDIAN OS_IS_WIN32 USE_WINDOWS_API \
    $(addsuffix =0,CPU_IS_BIG_ENDIAN CPU_CLIPS_POSITIVE CPU_CLIPS_NEGATIVE ENABLE_EXPERIMENTAL_CODE) \
    $(call have,EXTERNAL_XIPH_LIBS MPEG LRINT LRINTF STDINT_H INTTYPES_H SYS_TYPES_H UNISTD_H STDBOOL_H GMTIME) \
    SIZEOF_INT64_T=8 SIZEOF_LONG=4 SIZEOF_WCHAR_T=2 PACKAGE_NAME='"libsndfile"' PACKAGE_VERSION='"1"'
libsndfile.flags := $(quick) $(lean) -D_IMMINTRIN_H_INCLUDED -include emmintrin.h
# Its MP3 encoder would need one more library. Built without, it refuses to write.
objects/libsndfile/src/mpeg_l3_encode.c.o objects/libsndfile/src/id3.c.o: libsndfile.defines += HAVE_MPEG=0

libogg.sources := src/*.c
libogg.headers := include/ogg

libvorbis.sources := lib/*.c
libvorbis.except := $(addprefix lib/,barkmel.c psytune.c tone.c vorbisfile.c)
libvorbis.headers := include/vorbis
libvorbis.folders := lib
libvorbis.flags := $(quick)

opus.sources := src/*.c celt/*.c silk/*.c silk/float/*.c
opus.except := src/*demo.c src/opus_compare.c src/opus_projection*.c celt/*demo.c
opus.headers := include/*.h
opus.folders := celt silk silk/float
opus.defines := OPUS_BUILD VAR_ARRAYS $(call have,LRINT LRINTF)
opus.flags := $(quick)

flac.sources := src/libFLAC/*.c src/share/win_utf8_io/*.c
flac.except := src/libFLAC/*intrin*.c src/libFLAC/metadata_iterators.c
flac.headers := include/FLAC
flac.folders := include src/libFLAC/include
flac.defines := FLAC__NO_DLL FLAC__NO_ASM FLAC__HAS_OGG CPU_IS_BIG_ENDIAN=0 $(call have,LROUND STDINT_H FSEEKO) \
    PACKAGE_VERSION='"1"'
flac.flags := $(quick) $(lean)

mpg123.sources := src/compat/compat.c src/compat/compat_str.c $(addprefix src/libmpg123/,$(addsuffix .c,libmpg123 \
    parse frame format dct64 equalizer id3 optimize readers tabinit index layer? synth_real stringbuf))
mpg123.headers := src/libmpg123/fmt123.h
mpg123.folders := src src/compat src/libmpg123
mpg123.defines := OPT_GENERIC REAL_IS_FLOAT IEEE_FLOAT GAPLESS FRAME_INDEX INDEX_SIZE=1000 lfs_alias_t=long \
    SIZEOF_OFF_T=4 SIZEOF_LONG=4 PACKAGE_VERSION='"1"' \
    $(addprefix NO_,ICY NTOM DOWNSAMPLE 8BIT 16BIT 32BIT) \
    $(call have,STDIO_H STDLIB_H STRING_H STRINGS_H STDINT_H INTTYPES_H LIMITS_H SYS_TYPES_H SYS_STAT_H DIRENT_H UNISTD_H STRERROR)

# ---- The window, and the tests

libsdl2.sources := $(addprefix src/,*.c $(addsuffix /*.c,atomic audio audio/wasapi audio/disk audio/dummy \
    core/windows cpuinfo events file haptic hidapi joystick joystick/windows libm loadso/windows render \
    render/software render/direct3d sensor sensor/dummy haptic/dummy stdlib thread thread/windows timer \
    timer/windows video video/dummy video/windows video/yuv2rgb) thread/generic/SDL_syscond.c)
libsdl2.headers := include/*.h
libsdl2.flags := $(quick) -D_X86INTRIN_H_INCLUDED -DSDL_DISABLE_IMMINTRIN_H
# Left out of its ready-made configuration.
sdl_unused := AUDIO_DRIVER_(DSOUND|WINMM)|JOYSTICK_(HIDAPI|RAWINPUT|VIRTUAL|WGI)|HAPTIC_.INPUT|SENSOR_WINDOWS
sdl_unused := $(sdl_unused)|VIDEO_(RENDER_(D3D1.|OGL.*)|OPENGL.*|VULKAN)
libsdl2.defines := SDL_HAPTIC_DISABLED SDL_SENSOR_DISABLED SDL_HIDAPI_DISABLED SDL_LEAN_AND_MEAN HAVE_LIBC \
    SDL_dynapi_h_ DECLSPEC=

cmocka.sources := src/cmocka.c
cmocka.headers := include/cmocka.h
cmocka.folders := include
cmocka.defines := $(call have,SIGNAL_H INTTYPES_H MALLOC_H STRINGS_H GCC_THREAD_LOCAL_STORAGE)

# ---- Rules

.PHONY: all list unpack
all: lib/liblibraries.a
list: ; @echo $(packages)

unpack: $(packages:%=sources/%)
	mkdir -p configuration/src/webp configuration/opus
	cd configuration && touch config.h soxr-config.h jansson_private_config.h src/webp/config.h
	cp sources/opus/include/*.h configuration/opus
	cp sources/libpng1.6/scripts/pnglibconf.h.prebuilt include/pnglibconf.h
	sed 's/@SIZEOF_INT@/4/; s/@FRIBIDI_MSVC.*/#define FRIBIDI_LIB_STATIC/; s/@[A-Z_]*@/1/' \
	    sources/fribidi/lib/fribidi-config.h.in >include/fribidi-config.h
	sed 's/@json_inline@/inline/; s/@json_have_localeconv@/0/; s/@[a-z_]*@/1/' \
	    sources/jansson/src/jansson_config.h.in >include/jansson_config.h
	sed -e 's/@API_VERSION@/47/; s/@BUILD_NO_LARGENAME@/1/; s/@INCLUDE_STDLIB_H@/#include <stdlib.h>/' \
	    -e 's/@INCLUDE_SYS_TYPE_H@/#include <sys\/types.h>/' sources/mpg123/src/libmpg123/mpg123.h.in >include/mpg123.h
	for header in win/jconfig.h jconfigint.h jversion.h; do \
	    sed -e '/WITH_SIMD\|BUILTIN_CTZL\|INTRIN_H$$/d; s/cmakedefine/define/; s/@JPEG_LIB_VERSION@/62/; s/@INLINE@/inline/' \
	        -e 's/@THREAD_LOCAL@/__thread/; s/@SIZE_T@\|@BITS_IN_JSAMPLE@/8/; s/@[A-Z_]*@/0/' \
	        sources/libjpeg-turbo/$$header.in >configuration/$${header#win/}; done
	printf '#define DRACO_%s_SUPPORTED\n' MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER \
	    PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY >include/draco/draco_features.h
	grep -E '(tt|t1|cff)_driver|(psaux|psnames|sfnt)_module|smooth' \
	    sources/freetype/include/freetype/config/ftmodule.h >configuration/freetype_modules.h
	sed -i -E '/define SDL_($(sdl_unused))\b/d' include/SDL_config_windows.h
	@# Held to C89, Lua would work out math.log(x, 2) in another way.
	sed -i '/^#define LUA_USE_C89/d' include/luaconf.h sources/lua5.4/src/luaconf.h
	@# soxr's queue grows by small steps, and here each step copies it.
	sed -i 's/f->allocation + n,/2 * f->allocation + n,/; s/f->allocation += n/& + f->allocation/' sources/libsoxr/src/fifo.h

sources/%:
	mkdir -p sources include licences
	dpkg-source -q --no-check --no-copy -x $(downloads)/$*_*.dsc $@ >/dev/null
	cp -r $(addprefix $@/,$($*.headers) ) include
	cp $@/debian/copyright licences/$*.txt
	sed -n 's/^Version: /$*=/p' $(downloads)/$*_*.dsc | head -1 >>versions

found = $(filter-out $(wildcard $(addprefix sources/$1/,$($1.except))),$(wildcard $(addprefix sources/$1/,$($1.$2))))
compile = $(tools)-gcc-posix $(flags) -Isources/$1 $(addprefix -Isources/$1/,$($1.folders)) $(addprefix -D,$($1.defines)) \
    $($1.flags) -c

define package_rules
objects += $(if $($1.joined),objects/$1.o) $(patsubst sources/%,objects/%.o,$(call found,$1,sources))
objects/$1/%.o: sources/$1/%
	mkdir -p $$(@D)
	$$(call compile,$1) $$< -o $$@
objects/$1.o:
	mkdir -p objects
	printf '#include "../%s"\n' $(call found,$1,joined) >objects/$1$(suffix $(lastword $($1.joined)))
	$$(call compile,$1) objects/$1$(suffix $(lastword $($1.joined))) -o $$@
endef
$(foreach package,$(packages),$(eval $(call package_rules,$(package))))

# Writers that the libraries' tables name, and that nothing reaches.
absent := $(addprefix mpeg_l3_encoder_,get_bitrate_mode set_bitrate_mode set_quality write_id3tag) \
    $(addprefix archive_write_set_format_,7zip cpio cpio_bin cpio_newc cpio_odc cpio_pwb gnutar iso9660 mtree pax \
    pax_restricted raw shar shar_dump ustar warc xar)
objects/absent.o:
	mkdir -p objects
	printf 'void %s(void) { __builtin_trap(); }\n' $(absent) | $(tools)-gcc-posix -x c -c - -o $@

lib/liblibraries.a: $(objects) objects/absent.o
	mkdir -p lib
	rm -f $@
	$(tools)-ar qcs $@ $^
