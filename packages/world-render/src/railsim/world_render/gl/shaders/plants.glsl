// What the models of plants and their impostors share.
#include "frame.glsl"
#include "records.glsl"
uniform sampler2D plants;  // for each: its foot and scale, then its kind, yaw and tint
uniform vec3 offset;

vec3 tint_of(float luck) {
    return mix(vec3(0.78, 0.86, 0.95), vec3(1.2, 1.1, 0.9), luck) * (0.88 + 0.24 * fract(luck * 9.0));
}

// From a point on a plant to where it looks for shadows: on its sunny side, clear of the card
// that casts its own shadow.
vec3 past_own_shadow(vec3 from_middle, float radius) {
    float depth = dot(from_middle, sun_direction);
    return sun_direction * (max(-depth, 0.0) + 0.45 * radius + 0.5);
}
