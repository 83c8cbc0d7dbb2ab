## Mistakes in a noise expression

noise-too-long = the text is longer than { $count } characters
noise-stray = `{ $text }` has no meaning here
noise-the-end = the end of the text
noise-a-value = a number, a name or `(`
noise-expected = expected { $wanted }, but found { $found }
noise-result-is-a-vector = the result is a Vec2, but a height is a Scalar
noise-too-deep = this is nested more than { $count } deep; give a part of it a name
noise-did-you-mean = ; did you mean `{ $name }`?
noise-unknown-variable = `{ $name }` has not been defined before this point
noise-unknown-function = there is no function `{ $name }`
noise-arguments = `{ $usage }` cannot take { $count ->
        [one] one argument
       *[other] { $count } arguments
    }
noise-wrong-type = `{ $parameter }` of `{ $name }` must be a { $wanted }, not a { $found }
noise-octaves-vary = `octaves` must be a constant expression, but this depends on `x`
noise-octaves-range = `octaves` must be from 0 to { $count }
noise-too-many-octaves = the noise functions have more than { $count } octaves in all
noise-not-finite = this gives no finite number
noise-too-many-steps = the text has more than { $count } numbers and operations

## The route editor's section

route-section-noise = Generated ground
route-noise-about = A noise expression makes the ground wherever there are no surveyed heights. Choose one to begin with.
route-noise-mistake = Line { $line }, column { $column }: { $text }
route-noise-save = Save expression
route-noise-sea = Sea level
route-noise-water = Water below it
