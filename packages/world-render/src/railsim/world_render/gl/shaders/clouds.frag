// The sky with its clouds, at half the picture's size. Alpha is how much shows of what lies behind.
#include "cover.glsl"
#include "screen.glsl"
uniform sampler3D billows;
uniform vec3 galactic_pole;
in vec2 screen;
out vec4 colour;

const float EARTH = 6371000.0;
const float THICKNESS = 1250.0;
const float EXTINCTION = 0.022;

// How far a ray goes before it is that high over the round earth.
float range_to(float height, float rise) {
    return 2.0 * height / (sqrt(rise * rise + 2.0 * height / EARTH) + rise);
}

float scattered(float cosine, float forward) {
    float spread = 1.0 + forward * forward - 2.0 * forward * cosine;
    return (1.0 - forward * forward) / (spread * sqrt(spread));
}

// Thin cloud next to the sun is its silver lining; thick cloud spreads the light all round.
vec3 sun_within(float optical_depth, float cosine) {
    float direct = exp(-optical_depth) * (0.27 + 0.09 * scattered(cosine, 0.7));
    return light_on_clouds * (direct + 0.36 / (1.0 + 0.32 * optical_depth + 0.008 * optical_depth * optical_depth));
}

vec3 sky_within(vec3 direction, float height, float above) {
    vec3 open = mix(skylight, zenith, 0.5) * vec3(0.93, 1.0, 0.97) * (0.42 + 0.25 * height + 0.45 * exp(-2.5 * above)) + 0.02 * light_on_clouds * max(sun_direction.y, 0.0);
    vec3 deck = skylight * (vec3(0.17, 0.19, 0.225) + 0.95 * exp(-2.3 * above));
    float towards_flash = pow(0.5 + 0.5 * dot(direction, flash_direction), 8.0);
    vec3 light = mix(open * (1.0 - 0.55 * darkness), deck * (1.0 - 0.5 * darkness), overcast);
    return light + flash * vec3(0.8, 0.85, 1.2) * (0.25 + 1.6 * towards_flash) * exp(-1.5 * above);
}

#ifdef VOLUMETRIC
// `height` runs from 0 at the base of the deck to 1 at its top.
float cloud_at(vec2 place, float height) {
    vec3 within = vec3(place + eye_in_clouds.xz, height * THICKNESS - 0.4 * time).xzy;
    float heap = textureLod(billows, within / 2730.667, 0.0).r;
    // Only wide clouds grow tall.
    float heart = cloudiness(place + 420.0 * (heap - 0.5), 1.0 + 3.5 * height);
    float outline = min(sqrt(heart) - 0.8 * height * (0.6 + 0.4 * height), height * mix(9.0, 3.0, overcast));
    return min(outline, 1.6 - 1.6 * height) - 0.72 * (1.0 - heap) + 0.08 * heart;
}

vec4 clouds(vec3 direction, out float range) {
    float near = range_to(cloud_base, direction.y);
    float length_inside = min(range_to(cloud_base + THICKNESS, direction.y) - near, 7000.0);
    float steps = mix(80.0, 44.0, sqrt(direction.y)), stride = length_inside / steps;
    float cosine = dot(direction, sun_direction), start = dither(gl_FragCoord.xy);
    vec3 light = vec3(0.0), sunward = vec3(sun_direction.xz, max(sun_direction.y, -0.02) / THICKNESS);
    float clear = 1.0;
    range = near;
    for (float step = start; step < steps && clear > 0.02; step++) {
        float along = near + step * stride;
        float height = (along * (direction.y + along / (2.0 * EARTH)) - cloud_base) / THICKNESS;
        vec3 place = vec3(direction.xz * along, height);
        float body = cloud_at(place.xy, height);
        if (body > 0.0) {
            vec3 within = vec3(place.xy + eye_in_clouds.xz, height * THICKNESS).xzy;
            float wisp = textureLod(billows, within / 819.2, 0.0).r;
            wisp += 0.6 * (textureLod(billows, within / 256.0, 0.0).r - 0.5) * fading(3000.0, 14000.0, along);
            float density = clamp((1.5 + 22.0 * body) * (body - 0.3 * (1.0 - wisp)), 0.0, 1.0);
            float shade = 150.0 * max(0.62 - wisp, 0.0) * density;
            for (float reach = 45.0; reach < 800.0; reach *= 2.5) {
                vec3 probe = place + sunward * reach;
                shade += clamp(4.0 * cloud_at(probe.xy, probe.z) - 0.5, 0.0, 1.0) * reach;
            }
            float above = max(cloud_at(place.xy, height + 0.22), 0.0) + 0.6 * cloudiness(place.xy) * (1.0 - height) * (1.2 - wisp);
            float stopped = clear * (1.0 - exp(-density * EXTINCTION * stride));
            light += stopped * (sun_within(shade * EXTINCTION, cosine) + sky_within(direction, height, above));
            range += stopped * (along - near);
            clear -= stopped;
        }
    }
    float cover = min((1.0 - clear) / 0.98, 1.0);
    return vec4(light / max(1.0 - clear, 1e-4), cover);
}

vec3 milky_way(vec3 direction) {
    float latitude = dot(direction, galactic_pole);
    vec3 fixed_to_stars = vec3(latitude, 0.5 * cross(direction, galactic_pole).xz);
    float dust = textureLod(billows, fixed_to_stars, 0.0).r;
    return vec3(0.008, 0.0085, 0.010) * exp(-45.0 * latitude * latitude) * (0.15 + 2.4 * dust * dust);
}
#else
vec4 clouds(vec3 direction, out float range) {
    range = range_to(cloud_base + 200.0, direction.y);
    vec2 place = direction.xz * range;
    vec2 grain = textureLod(weather_map, (place + eye_in_clouds.xz) / 16384.0, 0.0).ba - 0.5;
    float heart = cloudiness(place);
    float body = sqrt(heart) - 0.32 + 0.75 * grain.x + 0.3 * grain.y;
    // The side that faces the camera stands in for the flanks of a real heap.
    float beyond = cloudiness(place + sun_direction.xz * 260.0 - direction.xz * 420.0);
    float shade = max(11.0 * beyond * beyond + 9.0 * grain.x * heart + 2.0 * body, 0.0);
    vec3 light = sun_within(shade, dot(direction, sun_direction)) + sky_within(direction, 0.3, 0.9 * max(body, 0.0) + 0.1);
    return vec4(light, smoothstep(0.0, 0.45, body) * min(12.0 * heart, 1.0));
}
#endif

void main() {
    vec3 direction = normalize(ray_through(screen + jitter));
    vec3 sky = sky_colour(direction), behind = sky;
    float rise = smoothstep(0.004, 0.07, direction.y);
    direction.y = max(direction.y, 0.0);
    float cosine = dot(direction, sun_direction);
    behind += sunlight * (0.012 * scattered(cosine, 0.9) * (0.25 + 0.5 * overcast) + 0.0007 * (1.0 - darkness) * scattered(cosine, 0.975)) * rise;
#ifdef VOLUMETRIC
    float starlit = fading(0.009, 0.016, luminance(zenith)) * (1.0 - overcast);
    behind += milky_way(direction) * starlit * smoothstep(0.03, 0.4, direction.y);
    vec2 high = direction.xz * range_to(8000.0, direction.y) + eye_in_clouds.xz;
    float cirrus = smoothstep(0.5, 0.9, textureLod(weather_map, mat2(2.0, 1.0, -1.0, 2.0) * high / 262144.0, 0.0).g);
    behind = mix(behind, horizon * 0.8 + sun_within(1.0, cosine), 0.32 * cirrus * smoothstep(0.03, 0.25, direction.y) * (1.0 - overcast));
#endif
    float range = 0.0;
    vec4 cloud = vec4(0.0);
    if (rise > 0.0) cloud = clouds(direction, range);
    // Haze thins out upward, so clouds show from farther away than the land does.
    float seen = exp(-range * (0.16 * haze_density + 1.2e-5)) * rise;
    float slant = exp(-haze_density * 45.0 / (direction.y + 0.02));
    colour = vec4(mix(behind, mix(sky, cloud.rgb, seen), cloud.a), (1.0 - cloud.a) * slant);
}
