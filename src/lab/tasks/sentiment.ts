import { datasetOf, writtenPatterns } from './patterns.ts';
import type { Task } from './task.ts';

// Model-written. Each row holds a positive review, then a negative one.

const PLAIN = `
# plain-verdict
A wonderful film with a beautiful ending. | The soup was cold and tasteless.
This is an excellent little camera. | A dull, badly written book.
The bread here is fresh and delicious. | Our room was dirty and noisy.
The garden is lovely and peaceful. | This app is slow and confusing.
It is a clever, funny and charming play. | The acting is awful from start to finish.

# stated-feeling
I love these boots. | I hate the new menu.
We were delighted with the cottage. | I am furious about this repair.
I am so happy with my haircut. | We were bored and miserable all evening.
The children really enjoyed the show. | The sequel left me deeply disappointed.
I feel grateful to have found this teacher. | I regret buying this sofa.

# recommendation
I highly recommend this dentist. | Avoid this garage at all costs.
Do yourself a favour and read this lovely book. | Stay away from this terrible hotel.
Everyone should try their fantastic pancakes. | Save your money and skip this dreadful tour.
A must-see for anyone who loves good theatre. | Take my advice and shop somewhere better.
Buy it, you will be glad you did. | Steer clear of this useless charger.

# superlative
The best pizza I have ever eaten. | The worst flight of my life.
This is the most comfortable bed we have owned. | Easily the most boring lecture of the year.
Her finest album so far. | The ugliest, flimsiest lamp I have ever seen.
The friendliest café in town. | They have the rudest drivers in the city.
It was the happiest week of our summer. | This is the weakest episode of a poor season.

# exclamation
What a brilliant concert! | What a waste of an afternoon!
Wow, absolutely amazing! | Ugh, disgusting!
Such a sweet, joyful story! | How annoying this game is!
Bravo to the whole cast! | Shame on this company!
Yum! Perfect noodles! | Total rubbish! Horrible quality!

# service
The staff were kind and very helpful. | The waiter was rude and ignored us.
Support fixed my problem quickly and politely. | The plumber arrived late and left a horrible mess.
Our guide was cheerful and knew everything. | They lost my order and refused to apologise.
Delivery was fast and the packing was perfect. | The receptionist was unfriendly and careless.
The nurses took great care of my father. | Customer service was hopeless and hung up on me.

# value-for-money
A great kettle at a great price. | Overpriced and badly made.
Worth every penny. | A complete waste of money.
Generous portions make this a real bargain. | Tiny portions and an outrageous bill.
Superb value for a family day out. | This subscription is a rip-off.
Affordable, sturdy and handsome. | I paid a fortune for this junk.

# rating
Five stars for a delightful stay. | One star for a horrible meal.
Ten out of ten, a superb puzzle. | Two out of ten, a clumsy mess.
Top marks for comfort and style. | I would give zero stars to this awful printer.
Two thumbs up from our whole family. | A big thumbs down for this lazy remake.
Grade A: a clear and enjoyable course. | My rating: very poor.`;

const TURNED = `
# negation
I have no complaints about this laptop. | The curry was not good.
The story is never dull. | I did not enjoy a single chapter.
We were not disappointed. | The beds are neither clean nor comfortable.
Nothing went wrong and nobody was rude. | There is nothing funny or clever in this comedy.
Setting it up wasn't difficult or slow. | I can't recommend this school to anyone.

# contrast
The room was small, but we had a marvellous stay. | The view is lovely, but the food is inedible.
It starts slowly, yet it grows into a masterpiece. | The phone looks great; however, it crashes every hour.
The queue was long, but the ride more than made up for it. | A talented cast, but the script sinks them all.
It is an ugly pan, but it cooks beautifully and I adore it. | The staff smile a lot, yet they got every order wrong.
The map is confusing. Still, the park is a joy. | Nice idea, shame about the dreadful execution.

# concession
Although it rained all week, the campsite was a delight. | Although the singer is gifted, the album is a chore.
Despite a few typos, this is a first-rate guide. | Despite its charming cover, the novel is unreadable.
I loved the hike, even though my feet ached. | I am returning the jacket, even though the colour is pretty.
For all its flaws, the game is enormous fun. | For all its awards, the restaurant let us down.
The hostel is a gem, in spite of the steep stairs. | The course was useless, however pleasant the tutor may be.

# comparison
This blender beats my awful old one in every way. | My old blender was far better than this one.
The sequel is even funnier than the original. | Almost any other airline would treat you more kindly.
Other cafés seem dreary next to this one. | The book was magical; this film is a pale copy.
These headphones sound as good as a pair at triple the price. | A cardboard box would be sturdier than this shelf.
It leaves its clumsy rivals far behind. | I have had tastier meals from a vending machine.

# expectation-reversed
I expected to hate it and ended up cheering. | I expected a masterpiece and got a muddle.
We feared the worst, and the ferry turned out to be spotless. | We had such high hopes, and they lasted ten minutes.
I thought it would be flimsy. I was wrong. | I thought it would be delicious. I was wrong.
I came dreading a dull talk and left inspired. | The photos promised paradise; we found a building site.
To my surprise, the cheap wine was the star of the night. | I really wanted to love this series. Sadly, I could not.

# change-over-time
This pub used to be grim, and now it is a treat. | This used to be my favourite bakery. Those days are gone.
The update cured every bug that drove me mad. | It worked perfectly for a week and then died.
After a poor first season, the show has found its feet. | The new owners have ruined a wonderful place.
I disliked the keyboard at first; now I would use no other. | I loved the first hour and slept through the rest.
My back pain has vanished since I got this chair. | Each new version has less of what made it great.

# others-disagree
The critics called it a disaster. They are mistaken. | Everyone says it is brilliant. I cannot see why.
Ignore the angry reviews: this place is a treasure. | Do not trust the glowing reviews.
My sister found it tedious, but I was gripped. | My friends adored the museum, but I could not wait to leave.
People moan about the battery, and mine has been flawless. | The advert says "whisper quiet". It roars.
Some call his style cold. To me it is perfect. | Fans may call it a triumph. I call it noise.

# mixed-with-verdict
Bad parking, odd music, heavenly food. We will be back. | Good coffee, nice chairs, mice in the kitchen. Never again.
Cons: heavy, pricey. Pros: everything else. A keeper. | Pros: pretty box. Cons: everything inside it.
The plot is silly and the sets are cheap. On balance, I had a blast. | The music is fine and the costumes shine. On balance, skip it.
One strap is stiff and a zip sticks. Overall, a very good bag. | The screen is sharp and it is light. Overall, a failure.
It has bugs and a weak ending, and it is my game of the year. | It is quick, cheap and friendly, and it made us all ill.`;

const IMPLIED = `
# sarcasm
Terrible book. It kept me up all night and now I have to buy the whole series. | Oh great, another update that deletes my files. Just what I wanted.
How dare they make a cake so good that I ate it all. | I just love waiting two hours for cold chips.
Thanks a lot, now every other hotel will be a let-down. | A brilliant umbrella, as long as it never rains.
My one grave complaint is that the concert had to end. | Congratulations on making a torch that is darker than the night.
Awful gym. I keep turning up and enjoying myself. | Five stars for delivering my parcel to a hedge.

# understatement
Not bad at all for a first novel. | The meal was not exactly a triumph.
You could do a lot worse than this little inn. | The wiring leaves something to be desired.
The view from the top is not too shabby. | I have had more relaxing holidays, to put it mildly.
I would not say no to a second helping. | Let us just say I will not be rushing back.
She is no slouch on the violin. | The ceiling falling in was less than ideal.

# implied-by-action
I finished the last page and went straight back to the first. | I checked my watch eleven times.
We booked next year's stay before we had even left. | We left at the interval.
I have since bought one for each of my brothers. | It went in the bin the day it arrived.
My son, who refuses vegetables, asked for thirds. | Even the dog sniffed it and walked away.
Nobody in the cinema moved until the credits had ended. | I now drive six extra miles to use a different branch.

# implied-by-fact
Twelve years of daily use and it still starts first time. | The battery lasts about twenty minutes.
I ordered at noon and it was at my door by three. | Both soles came off on the second walk.
After four hours of storm, the inside of the tent was dry. | The sea view is a poster on the wall.
I dropped it down the stairs and there is not a scratch. | The kit came with three legs for a four-legged table.
One pass, and a ten-year-old stain was gone. | My white shirts came back from the cleaner grey.

# rhetorical-question
Where has this mattress been all my life? | Did anyone test this before selling it?
What more could you ask of a Sunday lunch? | Can I have those three hours back?
Is there anything this actress cannot do? | How hard can it be to boil an egg?
Why did I wait so long to switch to them? | Who thought this ending was a good idea?
How is this place not famous yet? | You call that a first-class seat?

# figurative
This album is a warm bath after a long day. | The steak was an old boot in gravy.
The new engine runs like a dream. | Reading it is like wading through wet cement.
They knocked it out of the park. | The plot has more holes than a fishing net.
Her lessons are a breath of fresh air. | This car is a lemon.
The last act blew me away. | The jokes went down like a lead balloon.

# counterfactual
If I lost it, I would buy another the same day. | It would be a great watch if it told the time.
I wish I had discovered this shop years ago. | I wish I had stayed at home.
Without this guidebook our trip would have been a disaster. | With a new script, cast and director, it might have been good.
I could not have asked for a better send-off. | Had I known, I would have kept my money.
If only every bank treated people this way. | If only the food were as impressive as the prices.

# misleading-words
A horror film so terrifying and cruel that it does its job perfectly. | A feel-good tale of love and joy that made me feel nothing.
This sad, brutal memoir of war deserves every prize. | The Happy Paradise Resort is neither.
The brownies are wickedly, dangerously rich, and I want more. | Its greatest achievement is curing my insomnia.
The villain is vile, and I relished his every scene. | The best part of the dinner was the taxi home.
It kills weeds, murders moss and destroys slime, exactly as promised. | Perfect for anyone who enjoys being ignored.`;

const choices = ['positive', 'negative'];

const PATTERNS = writtenPatterns([PLAIN, TURNED, IMPLIED], (reviews) =>
  reviews.map((input, column) => ({ input, target: choices[column], choices })),
);

export const sentimentTask: Task = {
  id: 'sentiment',
  label: 'Sentiment',
  description: 'Is a short review positive or negative? Half are each.',
  provenance: 'A model-written, model-labelled set.',
  levels: [
    'The verdict is stated plainly',
    'Negation, contrast and comparison turn the verdict',
    'Sarcasm, understatement and verdicts that are only implied',
  ],
  scorer: 'label',
  items: datasetOf(PATTERNS),
};
