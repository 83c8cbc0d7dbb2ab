// What the models of plants and their impostors share.
#include "frame.glsl"
#include "records.glsl"
uniform sampler2D plants;  // for each: its foot and scale, then its kind, yaw, tint, and 1 if invented

// An invented plant would hide what an aerial picture shows.
vec4 unless_hidden(vec4 clip_position, vec4 looks) {
    return looks.w * draped > 0.5 ? vec4(2.0, 2.0, 2.0, 1.0) : clip_position;
}

vec3 tint_of(float luck) {
    return mix(vec3(0.78, 0.86, 0.95), vec3(1.2, 1.1, 0.9), luck) * (0.88 + 0.24 * fract(luck * 9.0));
}

// From a point on a plant to where it looks for shadows: on its sunny side, clear of the card
// that casts its own shadow.
vec3 past_own_shadow(vec3 from_middle, float radius) {
    float depth = dot(from_middle, sun_direction);
    return sun_direction * (max(-depth, 0.0) + 0.45 * radius + 0.5);
}
