// The lights, and what stands in their way.
#include "cover.glsl"
uniform sampler2DShadow shadow_maps;  // the cascades, side by side

// `xyz` is where to look in the shadow maps, and `w` how far they have faded out there.
// Looking a little off the surface keeps it from shading itself.
vec4 in_shadow_maps(vec3 position, vec3 normal) {
    vec3 place = (sun_space * vec4(position, 1.0)).xyz;
    vec2 first = abs(place.xy - cascades[0].xy) * cascades[0].z;
    vec2 second = abs(place.xy - cascades[1].xy) * cascades[1].z;
    bool is_first = max(first.x, first.y) < 0.98, is_second = max(second.x, second.y) < 0.98;
    vec4 cascade = is_first ? cascades[0] : is_second ? cascades[1] : cascades[2];
    place += mat3(sun_space) * (normal * 1.9 + sun_direction * 1.2) * cascade.w;
    vec2 within = (place.xy - cascade.xy) * cascade.z;
    float column = is_first ? 0.5 : is_second ? 1.5 : 2.5;
    float fade = is_first || is_second ? 0.0 : smoothstep(0.75, 0.98, max(abs(within.x), abs(within.y)));
    return vec4((column + 0.5 * within.x) / 3.0, 0.5 + 0.5 * within.y, place.z, fade);
}

// 1 in the sun and 0 in shadow.
float sunniness(vec3 position, vec3 normal) {
#ifdef SUN_SHADOWS
    if (shadow_texel == 0.0) return 1.0;
    vec4 place = in_shadow_maps(position, normal);
    vec3 across = vec3(0.9 / 3.0, 0.35, 0.0) * shadow_texel, along = vec3(-0.35 / 3.0, 0.9, 0.0) * shadow_texel;
    float lit = textureLod(shadow_maps, place.xyz + across, 0.0) + textureLod(shadow_maps, place.xyz - across, 0.0)
        + textureLod(shadow_maps, place.xyz + along, 0.0) + textureLod(shadow_maps, place.xyz - along, 0.0);
    return mix(0.25 * lit, 1.0, place.w) * cloud_shadow(position);
#else
    return 1.0;
#endif
}

vec3 ground_bounce() {
    vec3 ground = mix(vec3(0.13, 0.125, 0.075), vec3(0.6), snow_cover);
    return (skylight + sunlight * max(sun_direction.y, 0.0)) * ground;
}

// What the headlights throw on a place that faces them.
vec3 headlight_beam(vec3 position) {
    vec3 ray = position - headlight_position;
    float squared = dot(ray, ray);
    ray *= inversesqrt(squared);
    // Wider than it is high, with a faint spill all round.
    float aim = dot(ray, headlight_direction), rise = ray.y - headlight_direction.y + 0.02;
    float off = 2.0 * (1.0 - aim) + (rise > 0.0 ? 4.0 : 0.0) * rise * rise;
    float beam = 0.1 * smoothstep(0.6, 1.0, aim) + 1.2 * step(0.0, aim) / (1.0 + 45.0 * off + 900.0 * off * off);
    return vec3(1.0, 0.9, 0.74) * headlight_power * beam / (1.0 + squared / 1500.0);
}

// What a lamp throws on a place that faces it. It has a shade, and so shines downward.
vec3 lamp_at(int lamp, vec3 position, out vec3 towards) {
    towards = (lamps[2 * lamp].xyz - position) / lamps[2 * lamp].w;
    float squared = dot(towards, towards), window = max(1.0 - squared, 0.0);
    towards *= inversesqrt(squared + 1e-6);
    return lamps[2 * lamp + 1].rgb * smoothstep(-0.3, 0.4, towards.y) * window * window / (1.0 + 22.0 * squared);
}

// GGX with Kelemen's visibility, times the cosine. The cap keeps a glint from flickering.
float highlight(vec3 normal, vec3 view, vec3 towards_light, float roughness) {
    vec3 halfway = normalize(view + towards_light);
    float alpha_squared = roughness * roughness * roughness * roughness;
    float aligned = max(dot(normal, halfway), 0.0), facing = max(dot(view, halfway), 0.3);
    float spread = aligned * aligned * (alpha_squared - 1.0) + 1.0;
    return min(0.25 * alpha_squared / (spread * spread * facing * facing), 90.0) * max(dot(normal, towards_light), 0.0);
}

// `glints` are the lamps' mirror images, to be multiplied by the reflectance.
vec3 lamplight(vec3 position, vec3 normal, float roughness, out vec3 glints) {
    glints = vec3(0.0);
    // Rough ground returns far more of a grazing beam than a smooth plane would.
    float facing = 0.5 - 0.5 * dot(normalize(position - headlight_position), normal);
    vec3 light = headlight_beam(position) * facing, towards;
    for (int lamp = 0; lamp < int(lamp_count); lamp++) {
        vec3 arriving = lamp_at(lamp, position, towards);
        light += arriving * max(0.2 + 0.8 * dot(towards, normal), 0.0);
#ifdef SUN_SHADOWS
        glints += arriving * highlight(normal, -normalize(position), towards, max(roughness, 0.18));
#endif
    }
    return light;
}

vec3 lamplight(vec3 position, vec3 normal) {
    vec3 glints;
    return lamplight(position, normal, 1.0, glints);
}

// The sky is brighter on the sun's side, the more so the lower the sun.
vec3 ambient_light(vec3 normal) {
    vec3 above = skylight + (horizon - skylight) * 0.3 * (1.0 - normal.y * normal.y);
    above *= 1.0 + 0.25 * dot(normal.xz, sun_bearing) * (1.0 - abs(true_sun.y)) * (1.0 - 0.6 * overcast);
    above += flash * vec3(0.5, 0.55, 0.75) * (1.0 + 0.7 * dot(normal, flash_direction));
    return mix(ground_bounce(), above, 0.5 + 0.5 * normal.y);
}

vec3 diffuse_light(vec3 position, vec3 normal, float sun) {
    return ambient_light(normal) + sunlight * sun * max(dot(normal, sun_direction), 0.0) + lamplight(position, normal);
}
