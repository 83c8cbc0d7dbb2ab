#include "frame.glsl"
uniform sampler2DShadow near_shadows;
uniform sampler2DShadow far_shadows;

float filtered(sampler2DShadow map, vec3 place) {
    vec2 reach = vec2(0.7, 0.3) * shadow_texel;
    return 0.25 * (
        textureLod(map, place + vec3(reach.x, reach.y, 0.0), 0.0)
        + textureLod(map, place + vec3(-reach.y, reach.x, 0.0), 0.0)
        + textureLod(map, place - vec3(reach.x, reach.y, 0.0), 0.0)
        + textureLod(map, place - vec3(-reach.y, reach.x, 0.0), 0.0));
}

// 1 in the sun and 0 in shadow. Looking up a little off the surface keeps it from shading itself.
float sunniness(vec3 position, vec3 normal) {
    if (shadow_texel == 0.0) return 1.0;
    vec3 near = (shadow_near * vec4(position + normal * shadow_texel * 130.0, 1.0)).xyz;
    if (max(abs(near.x), abs(near.y)) < 0.98) {
        return filtered(near_shadows, near * 0.5 + vec3(0.5, 0.5, 0.49996));
    }
    vec3 far = (shadow_far * vec4(position + normal * shadow_texel * 800.0, 1.0)).xyz;
    float fade = smoothstep(0.8, 1.0, max(abs(far.x), abs(far.y)));
    return mix(textureLod(far_shadows, far * 0.5 + vec3(0.5, 0.5, 0.4998), 0.0), 1.0, fade);
}

vec3 ground_bounce() {
    return (skylight + sunlight * max(sun_direction.y, 0.0)) * vec3(0.15, 0.145, 0.10);
}

vec3 lamplight(vec3 position, vec3 normal) {
    if (headlight_power == 0.0) return vec3(0.0);
    vec3 ray = position - headlight_position;
    float range = length(ray);
    ray /= range;
    float aim = dot(ray, headlight_direction);
    float beam = 0.12 * smoothstep(0.72, 0.98, aim) + smoothstep(0.975, 1.0, aim);
    // Rough ground returns far more of a grazing beam than a smooth plane would.
    float facing = clamp(0.5 - 0.5 * dot(ray, normal), 0.0, 1.0);
    return vec3(1.0, 0.92, 0.78) * headlight_power * beam * facing / (1.0 + range * range / 1500.0);
}

vec3 diffuse_light(vec3 position, vec3 normal, float sun) {
    vec3 ambient = mix(ground_bounce(), skylight, 0.5 + 0.5 * normal.y);
    return ambient + sunlight * sun * max(dot(normal, sun_direction), 0.0) + lamplight(position, normal);
}
