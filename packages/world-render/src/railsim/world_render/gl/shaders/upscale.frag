// Each small picture is drawn a fraction of a pixel aside. This gathers them into a large one.
#include "frame.glsl"
uniform sampler2D light;
uniform sampler2D source;  // the last result; alpha is how much it has gathered
uniform sampler2D second;  // motion
uniform float keeps;       // 0 if there is no last result
in vec2 screen;
out vec4 colour;

// Averages are taken of this, or one glint would outweigh all else.
vec3 squeezed(vec3 value) {
    return value / (1.0 + luminance(value));
}

// Catmull-Rom from five taps: a plain look-up would blur the picture a little more each frame.
vec4 history_at(vec2 place) {
    vec2 size = vec2(textureSize(source, 0)), centre = floor(place * size - 0.5) + 0.5, f = place * size - centre;
    vec2 low = f * (f * (1.0 - 0.5 * f) - 0.5), high = f * f * (0.5 * f - 0.5), inner = 1.0 - low - high;
    vec2 middle = (centre + f * (0.5 + f * (2.0 - 1.5 * f)) / inner) / size, first = (centre - 1.0) / size, last = (centre + 2.0) / size;
    vec4 sum = textureLod(source, middle, 0.0) * inner.x * inner.y
        + (textureLod(source, vec2(first.x, middle.y), 0.0) * low.x + textureLod(source, vec2(last.x, middle.y), 0.0) * high.x) * inner.y
        + (textureLod(source, vec2(middle.x, first.y), 0.0) * low.y + textureLod(source, vec2(middle.x, last.y), 0.0) * high.y) * inner.x;
    return max(sum / (inner.x + inner.y - inner.x * inner.y), 0.0);
}

void main() {
    ivec2 size = textureSize(light, 0);
    vec2 place = screen * 0.5 + 0.5, drawn_at = (place + 0.5 * jitter) * vec2(size);
    float enlarged = float(textureSize(source, 0).x) / float(size.x);
    vec4 soft = vec4(0.0), sharp = vec4(0.0);
    vec3 least = vec3(1e9), most = vec3(0.0);
    for (int tap = 0; tap < 9; tap++) {
        ivec2 texel = ivec2(drawn_at) + ivec2(tap % 3, tap / 3) - 1;
        vec4 value = vec4(squeezed(max(texelFetch(light, clamp(texel, ivec2(0), size - 1), 0).rgb, 0.0)), 1.0);
        vec2 offset = vec2(texel) + 0.5 - drawn_at;
        soft += value * exp(-2.8 * dot(offset, offset));
        sharp += value * exp(-3.2 * dot(offset, offset) * enlarged * enlarged);
        least = min(least, value.rgb);
        most = max(most, value.rgb);
    }
    vec2 moved = texelFetch(second, min(ivec2(drawn_at), size - 1), 0).xy, was = place - moved;
    vec4 history = history_at(was);
    vec3 old = squeezed(history.rgb), plausible = clamp(old, least, most);
    // What no longer fits its surroundings has been uncovered, or has changed.
    float trust = keeps * float(was == clamp(was, 0.0, 1.0)) / (1.0 + 25.0 * distance(old, plausible));
    float gathered = trust * min(history.a, mix(5.0, 1.5, min(length(moved * vec2(size)), 1.0)));
    vec4 sum = vec4(plausible, 1.0) * gathered + sharp + soft * (0.25 / (1.0 + 8.0 * gathered));
    vec3 mean = sum.rgb / sum.a;
    colour = vec4(mean / max(1.0 - luminance(mean), 0.01), gathered + sharp.a);
}
