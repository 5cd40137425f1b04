/* Putting each span together from its background, its patches and what is blended over them. */
#include "render/kernels/physical/film.h"
#include "render/kernels/physical/surroundings.h"
#include "render/kernels/physical/visibility.h"

#define SUN_RADIUS 0.011f /* in radians: twice its true size, as it looks through glare */

enum { ALL_LANES = (1 << LANES) - 1 };

INLINE vint count_bits(vint bits) {
    bits -= bits >> 1 & 0x5555;
    bits = (bits & 0x3333) + (bits >> 2 & 0x3333);
    bits = (bits + (bits >> 4)) & 0x0f0f;
    return (bits + (bits >> 8)) & 15;
}

/* Reads rows of the tile's light back into the lanes that a patch's points came from. */
INLINE void unpack_rows(const visibility *v, const patch *from, int count, vfloat *rows) {
    const float *first = v->light.items + from->first_point;
    if (from->pixels == ALL_LANES) {
#pragma GCC unroll 7
        for (int i = 0; i < count; i++)
            rows[i] = load(first + i * v->row_length);
        return;
    }
    vint places = count_bits(((splat_int(1) << lane_numbers()) - 1) & (int32_t)from->pixels);
#pragma GCC unroll 7
    for (int i = 0; i < count; i++)
        rows[i] = fetch16(first + i * v->row_length, places);
}

INLINE vlight light_of(const visibility *v, const patch *from) {
    vfloat rows[ROW_KEPT];
    unpack_rows(v, from, ROW_KEPT, rows);
    return (vlight){{rows[0], rows[1], rows[2]}, rows[ROW_BACKDROP]};
}

INLINE vmask has_sample(vint samples, int sample) {
    return less_int(splat_int(0), samples & 1 << sample);
}

static vlight plain_background(const dio_pass *pass) {
    vtriple colour = linear_colour(splat3(pass->frame->background.colour.raw), 1);
    return (vlight){pass->target->transparent ? same3(splat(0)) : colour, splat(1)};
}

int32_t developed_background(const dio_pass *pass) {
    return develop(pass, plain_background(pass), splat_int(0), splat_int(0))[0];
}

static vlight panorama_background(const tile *t, int x, int y) {
    const dio_view *view = &t->pass->view;
    const dio_panorama *panorama = &t->pass->frame->panorama;
    float focal = view->parallel ? (float)view->height : view->focal;
    vtriple ray = view_ray(t, to_float(span_columns() + x), to_float(span_rows() + y), focal), radiance;
    vtriple direction = transform_direction(view->to_world, unit3(ray));
    read_panorama_level(panorama, 0, &direction, 1, &radiance);
    vtriple from_sun = subtract3(direction, splat3(panorama->toward_sun.raw));
    vfloat edge = clamp((SUN_RADIUS - root(dot3(from_sun, from_sun))) * DIO_MIN(focal / 2, 400) + 0.5f, 0, 1);
    vfloat disc = edge * edge * edge * edge * clamp(direction.y * focal, 0, 1) * panorama->strength;
    return (vlight){add_scaled3(radiance, splat3(panorama->sun_radiance.raw), disc), splat(0)};
}

/* Classic shading, and any background but a colour or the panorama, leave premultiplied pixels. */
INLINE vlight pixels_over(const dio_pass *pass, vint typed, vlight behind) {
    if (!any(~equal_int(typed, splat_int(0))))
        return behind;
    vfloat alpha = to_float(byte_of(typed, 3)) / 255;
    vtriple straight = clamp3(scale3(unpack_colour(typed), 1 / max(alpha, splat(1e-6f))), 255);
    vlight own = {linear_colour(straight, 255), splat(!pass->target->transparent)};
    return pick_light(less(alpha, splat(1)), mix_light(behind, own, alpha), own);
}

static void fill_bare_samples(const tile *t, int x, int y, int samples, vlight light[DIO_MAX_SAMPLES]) {
    const dio_pass *pass = t->pass;
    bool shows_panorama = pass->frame->background.kind == DIO_BACKGROUND_PANORAMA &&
                          pass->frame->panorama.texels && !pass->target->transparent;
    vlight behind = shows_panorama ? panorama_background(t, x, y) : plain_background(pass);
    for (int s = 0; s < samples; s++)
        light[s] = pixels_over(pass, load_int(pixel_at(t, x, y) + COLOUR_PLANE + s * SAMPLE_WORDS), behind);
}

/* Blended fragments, at most one for each pixel of a span. Empty lanes have no samples and are farthest. */
typedef struct layer {
    vlight added;
    vtriple kept;
    vfloat depth;
    vint order, samples;
} layer;

INLINE layer pick_layer(vmask mask, const layer *a, const layer *b) {
    return (layer){pick_light(mask, a->added, b->added), pick3(mask, a->kept, b->kept),
                   pick(mask, a->depth, b->depth), pick_int(mask, a->order, b->order),
                   pick_int(mask, a->samples, b->samples)};
}

INLINE vlight through(const layer *front, vlight behind) {
    return (vlight){add3(front->added.colour, multiply3(front->kept, behind.colour)),
                    min(front->added.backdrop + mean_of(front->kept) * behind.backdrop, splat(1))};
}

static layer layer_of(const visibility *v, const blended_patch *from) {
    const patch *its = &v->patches.items[from->patch];
    layer made = {.depth = pick(mask_from_bits(its->pixels), load(from->depths), splat(-INFINITY)),
                  .order = splat_int(from->order),
                  .samples = load_int(its->samples)};
    if (from->is_classic) {
        vtriple kept = unpack_factors(load_int(from->kept));
        made.kept = multiply3(kept, kept);
        made.added.colour = linear_colour(unpack_colour(load_int(from->added)), 255);
        made.added.backdrop =
            v->tile->pass->target->transparent ? splat(0) : max(1 - mean_of(made.kept), splat(0));
        return made;
    }
    vfloat rows[LIGHT_ROWS];
    unpack_rows(v, its, LIGHT_ROWS, rows);
    made.added = (vlight){{rows[0], rows[1], rows[2]}, rows[ROW_BACKDROP]};
    made.kept = (vtriple){rows[ROW_KEPT], rows[ROW_KEPT + 1], rows[ROW_KEPT + 2]};
    return made;
}

/* Each pixel keeps its fragments nearest first, and past MAX_SLOTS the farthest two are merged. */
static int stack_layers(const visibility *v, int32_t next, layer stack[MAX_SLOTS + 1]) {
    int count = 0;
    for (; next != NONE; next = v->blended.items[next].next) {
        const blended_patch *from = &v->blended.items[next];
        const layer added = stack[count] = layer_of(v, from);
        vmask moving = less_int(splat_int(0), added.samples);
        for (int i = count - 1; i >= 0; i--) {
            moving &= is_nearer(added.depth, added.order, splat(from->slack), stack[i].depth, stack[i].order);
            if (!any(moving))
                break;
            stack[i + 1] = pick_layer(moving, &stack[i], &stack[i + 1]);
            stack[i] = pick_layer(moving, &added, &stack[i]);
        }
        vmask is_used = less_int(splat_int(0), stack[count].samples);
        if (count < MAX_SLOTS) {
            count += any(is_used);
            continue;
        }
        layer *last = &stack[count - 1];
        last->added = pick_light(is_used, through(last, last[1].added), last->added);
        last->kept = pick3(is_used, multiply3(last->kept, last[1].kept), last->kept);
    }
    return count;
}

static void blend_layers(const visibility *v, int32_t first, int samples, vlight light[DIO_MAX_SAMPLES]) {
    layer stack[MAX_SLOTS + 1];
    for (int i = stack_layers(v, first, stack) - 1; i >= 0; i--)
        for (int s = 0; s < samples; s++)
            light[s] = pick_light(has_sample(stack[i].samples, s), through(&stack[i], light[s]), light[s]);
}

/* One very bright sample would fill its pixel, and leave a window's edge jagged. So light past white is held
 * under this ceiling while the samples are averaged, and let out again afterwards. */
#define HEADROOM 0.1f

/* The tone map fades bright colours toward white, which leaves this share of their saturation. Held light is
 * faded alike, or an edge would be more vivid than either side. */
INLINE vfloat saturation_at(vfloat peak) {
    return 1 / (0.85f + 0.15f * peak);
}

INLINE vtriple with_peak(vtriple colour, vfloat share, vfloat saturation) {
    return scale3(mix3(same3(peak_of(colour)), colour, saturation), share);
}

INLINE vtriple hold(vtriple colour, vfloat peak) {
    vfloat held = 1 + HEADROOM - HEADROOM * HEADROOM / (peak - (1 - HEADROOM));
    return pick3(less(splat(1), peak), with_peak(colour, held / peak, saturation_at(peak)), colour);
}

INLINE vtriple release(vtriple colour, vfloat held) {
    vfloat peak = 1 - HEADROOM + HEADROOM * HEADROOM / max(1 + HEADROOM - held, splat(1e-6f));
    return pick3(less(splat(1), held),
                 clamp3(with_peak(colour, peak / held, 1 / saturation_at(peak)), INFINITY), colour);
}

INLINE vlight mean_of_samples(const dio_pass *pass, const vlight light[DIO_MAX_SAMPLES], int samples) {
    float exposure = pass->physical.exposure;
    vfloat peaks[DIO_MAX_SAMPLES], brightest = splat(0);
    vint differences = splat_int(0);
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++) {
        peaks[s] = peak_of(light[s].colour) * exposure;
        brightest = max(brightest, peaks[s]);
        differences |= ((vint)light[s].colour.x ^ (vint)light->colour.x) |
                       ((vint)light[s].colour.y ^ (vint)light->colour.y) |
                       ((vint)light[s].colour.z ^ (vint)light->colour.z) |
                       ((vint)light[s].backdrop ^ (vint)light->backdrop);
    }
    vmask is_even = equal_int(differences, splat_int(0)), is_bright = less(splat(1), brightest);
    bool holds = pass->physical.smooths_bright_edges && any(is_bright & ~is_even);
    vlight sum = {0};
#pragma GCC unroll 4
    for (int s = 0; s < samples; s++)
        sum = (vlight){add3(sum.colour, holds ? hold(light[s].colour, peaks[s]) : light[s].colour),
                       sum.backdrop + light[s].backdrop};
    vlight mean = {scale3(sum.colour, splat(1 / (float)samples)), sum.backdrop * (1 / (float)samples)};
    if (holds)
        mean.colour = pick3(is_bright, release(mean.colour, peak_of(mean.colour) * exposure), mean.colour);
    return pick_light(is_even, light[0], mean);
}

INLINE bool is_all_or_nothing(vint covered, int samples) {
    return !any(less_int(splat_int(0), covered) & less_int(covered, splat_int((1 << samples) - 1)));
}

/* Whether all the samples of each pixel are sure to be alike. */
INLINE bool is_even(const visibility *v, const span_patches *span, int x, int y, int samples) {
    for (int i = 0; i < span->count; i++)
        if (!is_all_or_nothing(load_int(v->patches.items[span->first + i].samples), samples))
            return false;
    for (int32_t next = span->first_blended; next != NONE; next = v->blended.items[next].next)
        if (!is_all_or_nothing(load_int(v->patches.items[v->blended.items[next].patch].samples), samples))
            return false;
    const int32_t *first = pixel_at(v->tile, x, y) + COLOUR_PLANE;
    for (int s = 1; span->has_bare_samples && s < samples; s++)
        if (any(~equal_int(load_int(first + s * SAMPLE_WORDS), load_int(first))))
            return false;
    return true;
}

INLINE vlight compose(const visibility *v, const span_patches *span, int x, int y, int samples) {
    vlight light[DIO_MAX_SAMPLES];
    const patch *each = v->patches.items + span->first, *end = each + span->count;
    if (span->has_bare_samples) {
        fill_bare_samples(v->tile, x, y, samples, light);
    } else {
        vlight own = light_of(v, each++);
#pragma GCC unroll 4
        for (int s = 0; s < samples; s++)
            light[s] = own;
    }
    for (; each < end; each++) {
        vlight own = light_of(v, each);
#pragma GCC unroll 4
        for (int s = 0; s < samples; s++)
            light[s] = pick_light(has_sample(load_int(each->samples), s), own, light[s]);
    }
    if (span->first_blended != NONE)
        blend_layers(v, span->first_blended, samples, light);
    return samples == 1 ? light[0] : mean_of_samples(v->tile->pass, light, samples);
}

static __attribute__((noinline)) vlight compose_span(const visibility *v, const span_patches *span, int x,
                                                     int y) {
    int samples = v->tile->samples;
    if (samples == 1 || is_even(v, span, x, y, samples))
        return compose(v, span, x, y, 1);
    return samples == 4 ? compose(v, span, x, y, 4) : compose(v, span, x, y, samples);
}

INLINE vlight resolve_span(const visibility *v, const span_patches *span, int x, int y) {
    bool is_one_patch = span->count == 1 && !span->has_bare_samples && span->first_blended == NONE;
    if (!is_one_patch)
        return compose_span(v, span, x, y);
    const float *first = v->light.items + v->patches.items[span->first].first_point;
    return (vlight){load3(first, v->row_length), load(first + ROW_BACKDROP * v->row_length)};
}

static void write_light(const tile *t, vlight light, int x, int y) {
    const dio_physical_pass *physical = &t->pass->physical;
    dio_rect rect = physical->light_rect;
    size_t stride = (size_t)rect.right - rect.left + 1;
    vint low_even = interleave_low((vint)light.colour.x, (vint)light.colour.z),
         low_odd = interleave_low((vint)light.colour.y, (vint)light.backdrop);
    vint high_even = interleave_high((vint)light.colour.x, (vint)light.colour.z),
         high_odd = interleave_high((vint)light.colour.y, (vint)light.backdrop);
    int32_t columns[BLOCK_SIZE][LANES];
    store_int(columns[0], interleave_low(low_even, low_odd));
    store_int(columns[1], interleave_high(low_even, low_odd));
    store_int(columns[2], interleave_low(high_even, high_odd));
    store_int(columns[3], interleave_high(high_even, high_odd));
    float *first =
        physical->light + 4 * ((t->rect.top + y - rect.top) * stride + (t->rect.left + x - rect.left));
    for (size_t row = 0; row < SPAN_ROWS && y + (int)row < t->height; row++)
        for (size_t column = 0; column < BLOCK_SIZE && x + (int)column < t->width; column++)
            memcpy(first + 4 * (row * stride + column), columns[column] + 4 * row, 4 * sizeof *first);
}

/* A row of spans goes through each step together, so that their square roots overlap. */
static void develop_row_of_spans(const visibility *v, int y) {
    const tile *t = v->tile;
    const dio_pass *pass = t->pass;
    size_t stride = (size_t)pass->target->image.stride;
    int top = t->rect.top + y, rows = DIO_MIN(t->height - y, SPAN_ROWS), width = t->width;
    dio_pixel *to = pass->target->image.pixels + top * stride + t->rect.left;
    for (size_t row = 0; row < (size_t)rows; row++)
        prefetch_to_write(to + row * stride, sizeof *to * width);
    vtone tones[TILE_BLOCKS_ACROSS], *tone = tones;
    const span_patches *span = &v->spans[span_index(0, y)];
    for (int x = 0; x < width; x += BLOCK_SIZE)
        *tone++ = map_tone(pass, resolve_span(v, span++, x, y));
    vint columns = span_columns() + t->rect.left;
    tone = tones;
    for (int x = 0; x < width; x += BLOCK_SIZE, columns += BLOCK_SIZE) {
        vint developed = encode_tone(pass, tone++, columns, span_rows() + top);
        if (rows == SPAN_ROWS && x + BLOCK_SIZE <= width) {
            store_spaced_quads((float *)to + x, stride, (vfloat)developed);
            continue;
        }
        int32_t part[LANES];
        store_int(part, developed);
        for (int row = 0; row < rows; row++)
            memcpy(to + row * stride + x, part + row * BLOCK_SIZE,
                   sizeof *to * DIO_MIN(width - x, BLOCK_SIZE));
    }
}

void resolve_light(const visibility *v) {
    const tile *t = v->tile;
    for (int y = 0; y < t->height; y += SPAN_ROWS)
        if (t->pass->physical.light)
            for (int x = 0; x < t->width; x += BLOCK_SIZE)
                write_light(t, resolve_span(v, &v->spans[span_index(x, y)], x, y), x, y);
        else
            develop_row_of_spans(v, y);
}
