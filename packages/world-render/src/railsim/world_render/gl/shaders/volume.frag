// What the depth of the finished picture tells, at half its size: the mist in front of each
// point, how much its neighbours shade it, and what it mirrors.
// The picture is to be times alpha, plus the colour.
#include "light.glsl"
#include "screen.glsl"
uniform sampler2D depth_map;
uniform sampler2D light;
uniform sampler3D billows;
uniform int steps;
out vec4 colour;

const float MIST_REACH = 1800.0;

vec3 point_at(ivec2 pixel) {
    ivec2 size = textureSize(depth_map, 0);
    float depth = texelFetch(depth_map, clamp(pixel, ivec2(0), size - 1), 0).r;
    return ray_through((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0) * distance_of(depth);
}

// Of two neighbours, the one that is likelier to lie on the same surface.
vec3 slope(vec3 point, ivec2 pixel, ivec2 step) {
    vec3 after = point_at(pixel + step) - point, before = point - point_at(pixel - step);
    return dot(after, after) < dot(before, before) ? after : before;
}

float unoccluded(vec3 point, ivec2 pixel, float start) {
    const int TAPS = 10;
    float range = length(point), radius = min(0.9 + 0.022 * range, 0.16 * range);
    vec3 normal = normalize(cross(slope(point, pixel, ivec2(1, 0)), slope(point, pixel, ivec2(0, 1))) - 1e-12 * point);
    float pixels = radius / (range * pixel_angle), hidden = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float turn = 2.39996 * float(tap) + 2.0 * PI * start, share = (float(tap) + fract(7.0 * start)) / float(TAPS);
        vec3 towards = point_at(pixel + ivec2(vec2(cos(turn), sin(turn)) * (2.0 + pixels * share))) - point;
        float gap = length(towards) + 1e-4;
        hidden += max(dot(towards, normal) / gap - 0.15, 0.0) * fading(radius, 2.2 * radius, gap);
    }
    return 1.0 - min(1.9 * hidden / float(TAPS), 0.6) * exp(-2.0 * range * haze_density) * fading(300.0, 900.0, range);
}

// What level water or wet paving shows of the picture, less the sky that it already mirrors.
vec3 mirror_image(vec3 point, vec4 own, float start) {
    vec3 ray = normalize(point), way = ray * vec3(1.0, -1.0 - 0.2 * (fract(5.0 * start) - 0.5), 1.0);
    float along = 0.012 * length(point) * (1.0 + 0.28 * start);
    for (int step = 0; step < 28; step++, along *= 1.28) {
        vec4 clip = view_projection * vec4(point + way * along, 1.0);
        vec2 place = clip.xy / clip.w;
        float margin = 1.0 - max(abs(place.x), abs(place.y));
        if (clip.w < 0.2 || margin < 0.0) break;
        ivec2 pixel = ivec2((place * 0.5 + 0.5) * vec2(textureSize(depth_map, 0)));
        float behind = clip.w - distance_of(texelFetch(depth_map, pixel, 0).r);
        if (behind > 0.0 && behind < 0.35 * along + 0.1) {
            float share = own.a / -8.0, sky = min(share * luminance(sky_colour(way)) / (luminance(own.rgb) + 1e-5), 0.85);
            vec3 change = share * min(texelFetch(light, pixel, 0).rgb, 4.0) - sky * own.rgb;
            return change * smoothstep(0.0, 0.1, margin) * exp(-length(point) * haze_density);
        }
    }
    return vec3(0.0);
}

float mist_at(vec3 position) {
    vec3 place = vec3(position.xz + eye_in_clouds.xz, 3.0 * (position.y - ground_level)).xzy;
    float bank = textureLod(billows, place / 512.0, 0.0).r;
    float depth = (6.0 + 22.0 * mist) * (0.3 + 1.4 * bank);
    return 0.0048 * mist * (0.15 + 3.0 * bank * bank) * exp(-max(position.y - ground_level, 0.0) / depth);
}

void main() {
    ivec2 pixel = 2 * ivec2(gl_FragCoord.xy);
    vec3 point = point_at(pixel), direction = normalize(point), added = vec3(0.0);
    float start = dither(gl_FragCoord.xy), clear = 1.0, reached = 0.0;
    float reach = min(length(point), MIST_REACH);
    float spread = 1.36 - 1.2 * dot(direction, sun_direction);
    vec3 sun = sunlight * (0.07 + 0.14 / (spread * sqrt(spread)));
    vec3 ambient = mix(0.6 * skylight + 0.25 * horizon, 0.9 * sky_colour(direction), overcast);
    for (int step = 0; step < steps; step++) {
        // Steps are short near the camera, where the shafts are.
        float share = float(step + 1) / float(steps), end = reach * share * share * mix(1.0, share, reach / MIST_REACH);
        float along = mix(reached, end, start), lit = 1.0;
        vec3 position = direction * along;
#ifdef SUN_SHADOWS
        vec4 place = in_shadow_maps(position, vec3(0.0));
        if (shadow_texel > 0.0) lit = max(textureLod(shadow_maps, place.xyz, 0.0), place.w);
#endif
        float stopped = clear * (1.0 - exp(-mist_at(position) * (end - reached) * (1.0 - underground)));
        vec3 own = ambient + sun * lit + 0.3 * headlight_beam(position);
        added += stopped * mix(sky_colour(direction), own, exp(-0.6 * along * haze_density));
        clear -= stopped;
        reached = end;
    }
#ifdef OCCLUSION
    clear *= unoccluded(point, pixel, start);
    vec4 own = texelFetch(light, pixel, 0);
    if (own.a < -0.1) added += clear * mirror_image(point, own, start);
#endif
    colour = vec4(added, clear);
}
