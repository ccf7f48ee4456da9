import { datasetOf, writtenPatterns, type Question } from './patterns.ts';
import type { Task } from './task.ts';

// Model-written. Each row holds English, German, French and Spanish; ` / ` divides wordings that
// are equally right, and the first wording is the one that is given to be translated.

const SIMPLE = `
# set-phrases
Thank you very much. / Thanks a lot. | Vielen Dank. / Danke schön. | Merci beaucoup. | Muchas gracias.
Good night, my friend. | Gute Nacht, mein Freund. / Gute Nacht, meine Freundin. | Bonne nuit, mon ami. / Bonne nuit, mon amie. | Buenas noches, amigo mío. / Buenas noches, mi amigo. / Buenas noches, amiga mía.
See you tomorrow! / Until tomorrow! | Bis morgen! | À demain ! | ¡Hasta mañana! / ¡Nos vemos mañana!
A coffee, please. / One coffee, please. | Einen Kaffee, bitte. | Un café, s'il vous plaît. / Un café, s'il te plaît. | Un café, por favor.

# being
The house is big. / The house is large. | Das Haus ist groß. | La maison est grande. | La casa es grande.
The water is cold. | Das Wasser ist kalt. | L'eau est froide. | El agua está fría.
My mother is a doctor. | Meine Mutter ist Ärztin. | Ma mère est médecin. | Mi madre es médica. / Mi madre es doctora.
We are happy. | Wir sind glücklich. | Nous sommes heureux. / Nous sommes heureuses. | Somos felices. / Estamos felices. / Estamos contentos.

# present-tense
The cat drinks milk. / The cat is drinking milk. | Die Katze trinkt Milch. | Le chat boit du lait. | El gato bebe leche.
I live in Berlin. | Ich wohne in Berlin. / Ich lebe in Berlin. | J'habite à Berlin. / Je vis à Berlin. | Vivo en Berlín.
She reads a book. / She is reading a book. | Sie liest ein Buch. | Elle lit un livre. | Ella lee un libro. / Lee un libro.
We speak English. | Wir sprechen Englisch. | Nous parlons anglais. / On parle anglais. | Hablamos inglés.

# having
I have a dog. | Ich habe einen Hund. | J'ai un chien. | Tengo un perro.
He has two sisters. | Er hat zwei Schwestern. | Il a deux sœurs. | Él tiene dos hermanas. / Tiene dos hermanas.
We have a problem. | Wir haben ein Problem. | Nous avons un problème. / On a un problème. | Tenemos un problema.
The hotel has a garden. | Das Hotel hat einen Garten. | L'hôtel a un jardin. | El hotel tiene un jardín.

# negation
I do not understand. / I don't understand. | Ich verstehe nicht. / Ich verstehe das nicht. | Je ne comprends pas. | No entiendo. / No comprendo.
He is not here. / He isn't here. | Er ist nicht hier. | Il n'est pas ici. / Il n'est pas là. | Él no está aquí. / No está aquí.
We do not eat meat. / We don't eat meat. | Wir essen kein Fleisch. | Nous ne mangeons pas de viande. | No comemos carne.
She never sings. | Sie singt nie. / Sie singt niemals. | Elle ne chante jamais. | Ella nunca canta. / Nunca canta.

# questions
Where is the station? / Where is the train station? | Wo ist der Bahnhof? | Où est la gare ? / Où se trouve la gare ? | ¿Dónde está la estación?
What time is it? | Wie spät ist es? / Wie viel Uhr ist es? | Quelle heure est-il ? | ¿Qué hora es?
Who is this man? | Wer ist dieser Mann? | Qui est cet homme ? | ¿Quién es este hombre?
Is the museum open? | Ist das Museum geöffnet? / Ist das Museum offen? | Le musée est-il ouvert ? / Est-ce que le musée est ouvert ? | ¿Está abierto el museo? / ¿El museo está abierto?

# adjective-agreement
The flowers are red. | Die Blumen sind rot. | Les fleurs sont rouges. | Las flores son rojas.
It is a good idea. / That is a good idea. | Das ist eine gute Idee. / Es ist eine gute Idee. | C'est une bonne idée. | Es una buena idea.
I see three black horses. | Ich sehe drei schwarze Pferde. | Je vois trois chevaux noirs. | Veo tres caballos negros.
She wears a white shirt. / She is wearing a white shirt. | Sie trägt ein weißes Hemd. | Elle porte une chemise blanche. | Ella lleva una camisa blanca. / Lleva una camisa blanca.

# place
The book is on the table. | Das Buch liegt auf dem Tisch. / Das Buch ist auf dem Tisch. | Le livre est sur la table. | El libro está sobre la mesa. / El libro está en la mesa.
The children are in the park. | Die Kinder sind im Park. | Les enfants sont dans le parc. / Les enfants sont au parc. | Los niños están en el parque.
There is a tree behind the school. | Hinter der Schule steht ein Baum. / Es gibt einen Baum hinter der Schule. | Il y a un arbre derrière l'école. | Hay un árbol detrás de la escuela.
The dog sleeps under the bed. / The dog is sleeping under the bed. | Der Hund schläft unter dem Bett. | Le chien dort sous le lit. | El perro duerme debajo de la cama. / El perro duerme bajo la cama.`;

const TENSED = `
# past-tense
Yesterday we bought a new car. / We bought a new car yesterday. | Gestern haben wir ein neues Auto gekauft. / Gestern kauften wir ein neues Auto. | Hier, nous avons acheté une nouvelle voiture. | Ayer compramos un coche nuevo. / Ayer compramos un auto nuevo.
The train arrived at eight o'clock. / The train arrived at eight. | Der Zug ist um acht Uhr angekommen. / Der Zug kam um acht Uhr an. | Le train est arrivé à huit heures. | El tren llegó a las ocho.
My brother has lost his keys. / My brother lost his keys. | Mein Bruder hat seine Schlüssel verloren. | Mon frère a perdu ses clés. | Mi hermano ha perdido sus llaves. / Mi hermano ha perdido las llaves.
My grandparents used to live by the sea. | Meine Großeltern wohnten früher am Meer. / Meine Großeltern haben früher am Meer gelebt. | Mes grands-parents vivaient au bord de la mer. / Mes grands-parents habitaient au bord de la mer. | Mis abuelos vivían junto al mar.

# future
It will rain tomorrow. / Tomorrow it will rain. | Morgen wird es regnen. / Es wird morgen regnen. | Il pleuvra demain. / Il va pleuvoir demain. | Mañana lloverá. / Mañana va a llover.
We will travel to Italy next year. / Next year we will travel to Italy. | Nächstes Jahr werden wir nach Italien reisen. / Wir werden nächstes Jahr nach Italien reisen. | Nous irons en Italie l'année prochaine. / Nous voyagerons en Italie l'année prochaine. | Viajaremos a Italia el año que viene. / Viajaremos a Italia el próximo año.
I am going to sell my bicycle. / I'm going to sell my bike. | Ich werde mein Fahrrad verkaufen. | Je vais vendre mon vélo. | Voy a vender mi bicicleta.
Dinner will be ready in ten minutes. | Das Abendessen ist in zehn Minuten fertig. / Das Abendessen wird in zehn Minuten fertig sein. | Le dîner sera prêt dans dix minutes. | La cena estará lista en diez minutos.

# modal-verbs
I have to work this evening. / I must work tonight. | Ich muss heute Abend arbeiten. | Je dois travailler ce soir. | Tengo que trabajar esta noche. / Tengo que trabajar esta tarde.
Can we pay by card? | Können wir mit Karte bezahlen? / Können wir mit Karte zahlen? | Pouvons-nous payer par carte ? / Est-ce qu'on peut payer par carte ? | ¿Podemos pagar con tarjeta?
He should drink more water. | Er sollte mehr Wasser trinken. | Il devrait boire plus d'eau. | Él debería beber más agua. / Debería beber más agua.
My daughter wants to learn to swim. | Meine Tochter will schwimmen lernen. / Meine Tochter möchte schwimmen lernen. | Ma fille veut apprendre à nager. | Mi hija quiere aprender a nadar.

# commands
Close the window, please. / Please close the window. | Mach bitte das Fenster zu. / Schließen Sie bitte das Fenster. / Schließ bitte das Fenster. | Ferme la fenêtre, s'il te plaît. / Fermez la fenêtre, s'il vous plaît. | Cierra la ventana, por favor. / Cierre la ventana, por favor.
Do not forget your passport. / Don't forget your passport. | Vergiss deinen Reisepass nicht. / Vergessen Sie Ihren Reisepass nicht. | N'oublie pas ton passeport. / N'oubliez pas votre passeport. | No olvides tu pasaporte. / No olvide su pasaporte.
Turn left after the bridge. | Biegen Sie nach der Brücke links ab. / Bieg nach der Brücke links ab. | Tournez à gauche après le pont. / Tourne à gauche après le pont. | Gira a la izquierda después del puente. / Gire a la izquierda después del puente.
Let's go to the beach! | Lass uns an den Strand gehen! / Gehen wir zum Strand! | Allons à la plage ! | ¡Vamos a la playa!

# comparison
My sister is older than me. / My sister is older than I am. | Meine Schwester ist älter als ich. | Ma sœur est plus âgée que moi. | Mi hermana es mayor que yo.
This is the best restaurant in the city. / It is the best restaurant in town. | Das ist das beste Restaurant der Stadt. | C'est le meilleur restaurant de la ville. | Este es el mejor restaurante de la ciudad.
The bus is not as fast as the train. | Der Bus ist nicht so schnell wie der Zug. | Le bus n'est pas aussi rapide que le train. | El autobús no es tan rápido como el tren.
We have less time than yesterday. | Wir haben weniger Zeit als gestern. | Nous avons moins de temps qu'hier. | Tenemos menos tiempo que ayer.

# reflexive-verbs
I get up early every day. | Ich stehe jeden Tag früh auf. | Je me lève tôt tous les jours. | Me levanto temprano todos los días.
The children wash their hands. / The children are washing their hands. | Die Kinder waschen sich die Hände. | Les enfants se lavent les mains. | Los niños se lavan las manos.
We have known each other for ten years. | Wir kennen uns seit zehn Jahren. | Nous nous connaissons depuis dix ans. | Nos conocemos desde hace diez años.
She feels better today. / She is feeling better today. | Sie fühlt sich heute besser. / Heute geht es ihr besser. | Elle se sent mieux aujourd'hui. | Ella se siente mejor hoy. / Hoy se siente mejor.

# object-pronouns
I gave him the money. | Ich habe ihm das Geld gegeben. / Ich gab ihm das Geld. | Je lui ai donné l'argent. | Le di el dinero.
She writes to us every week. | Sie schreibt uns jede Woche. | Elle nous écrit chaque semaine. / Elle nous écrit toutes les semaines. | Ella nos escribe cada semana. / Nos escribe todas las semanas.
Nobody helped me. / No one helped me. | Niemand hat mir geholfen. / Niemand half mir. | Personne ne m'a aidé. / Personne ne m'a aidée. | Nadie me ayudó.
We saw her at the market. | Wir haben sie auf dem Markt gesehen. / Wir sahen sie auf dem Markt. | Nous l'avons vue au marché. | La vimos en el mercado.

# states-and-feelings
I am hungry and thirsty. | Ich habe Hunger und Durst. / Ich bin hungrig und durstig. | J'ai faim et soif. | Tengo hambre y sed.
My son is twelve years old. / My son is twelve. | Mein Sohn ist zwölf Jahre alt. | Mon fils a douze ans. | Mi hijo tiene doce años.
I miss my family. | Ich vermisse meine Familie. / Meine Familie fehlt mir. | Ma famille me manque. | Echo de menos a mi familia. / Extraño a mi familia.
The child is afraid of the dark. | Das Kind hat Angst vor der Dunkelheit. / Das Kind hat Angst im Dunkeln. | L'enfant a peur du noir. | El niño tiene miedo a la oscuridad. / El niño le tiene miedo a la oscuridad.`;

const COMPLEX = `
# relative-clauses
The woman who lives next door works in a hospital. | Die Frau, die nebenan wohnt, arbeitet in einem Krankenhaus. | La femme qui habite à côté travaille dans un hôpital. | La mujer que vive al lado trabaja en un hospital.
The film that we saw last night was too long. / The movie we saw last night was too long. | Der Film, den wir gestern Abend gesehen haben, war zu lang. | Le film que nous avons vu hier soir était trop long. | La película que vimos anoche era demasiado larga. / La película que vimos anoche fue demasiado larga.
This is the village where my father was born. | Das ist das Dorf, in dem mein Vater geboren wurde. | Voici le village où mon père est né. / C'est le village où mon père est né. | Este es el pueblo donde nació mi padre.
I know a man whose daughter is a pilot. | Ich kenne einen Mann, dessen Tochter Pilotin ist. | Je connais un homme dont la fille est pilote. | Conozco a un hombre cuya hija es piloto.

# conditionals
If I had more time, I would learn Japanese. | Wenn ich mehr Zeit hätte, würde ich Japanisch lernen. | Si j'avais plus de temps, j'apprendrais le japonais. | Si tuviera más tiempo, aprendería japonés.
If it snows tomorrow, we will stay at home. | Wenn es morgen schneit, bleiben wir zu Hause. | S'il neige demain, nous resterons à la maison. | Si nieva mañana, nos quedaremos en casa.
If he had studied, he would have passed the exam. | Wenn er gelernt hätte, hätte er die Prüfung bestanden. | S'il avait étudié, il aurait réussi l'examen. / S'il avait révisé, il aurait réussi l'examen. | Si hubiera estudiado, habría aprobado el examen.
Without a map, we would never have found the lake. | Ohne Karte hätten wir den See nie gefunden. | Sans carte, nous n'aurions jamais trouvé le lac. | Sin un mapa, nunca habríamos encontrado el lago.

# passive
The bridge was built in the nineteenth century. | Die Brücke wurde im neunzehnten Jahrhundert gebaut. / Die Brücke wurde im 19. Jahrhundert erbaut. | Le pont a été construit au dix-neuvième siècle. / Le pont a été construit au XIXe siècle. | El puente fue construido en el siglo XIX. / El puente se construyó en el siglo diecinueve.
The results will be published next week. | Die Ergebnisse werden nächste Woche veröffentlicht. | Les résultats seront publiés la semaine prochaine. | Los resultados se publicarán la próxima semana. / Los resultados serán publicados la semana que viene.
The flight has been cancelled because of the fog. / The flight was cancelled due to fog. | Der Flug wurde wegen des Nebels gestrichen. / Der Flug ist wegen des Nebels annulliert worden. | Le vol a été annulé à cause du brouillard. / Le vol a été annulé en raison du brouillard. | El vuelo ha sido cancelado a causa de la niebla. / El vuelo se ha cancelado por la niebla.
The thief was arrested by the police. | Der Dieb wurde von der Polizei festgenommen. / Der Dieb wurde von der Polizei verhaftet. | Le voleur a été arrêté par la police. | El ladrón fue detenido por la policía. / El ladrón fue arrestado por la policía.

# reported-speech
She said that she would come later. | Sie sagte, dass sie später kommen würde. / Sie sagte, sie werde später kommen. | Elle a dit qu'elle viendrait plus tard. | Ella dijo que vendría más tarde. / Dijo que vendría más tarde.
He asked me whether I knew the answer. / He asked me if I knew the answer. | Er fragte mich, ob ich die Antwort wisse. / Er hat mich gefragt, ob ich die Antwort weiß. | Il m'a demandé si je connaissais la réponse. | Me preguntó si sabía la respuesta.
Nobody knows why the factory closed. / No one knows why the factory closed. | Niemand weiß, warum die Fabrik geschlossen wurde. / Niemand weiß, warum die Fabrik geschlossen hat. | Personne ne sait pourquoi l'usine a fermé. | Nadie sabe por qué cerró la fábrica.
The neighbours told us that they had sold their house. | Die Nachbarn erzählten uns, dass sie ihr Haus verkauft hätten. / Die Nachbarn haben uns gesagt, dass sie ihr Haus verkauft haben. | Les voisins nous ont dit qu'ils avaient vendu leur maison. | Los vecinos nos dijeron que habían vendido su casa.

# subjunctive
My parents want me to study medicine. | Meine Eltern wollen, dass ich Medizin studiere. | Mes parents veulent que j'étudie la médecine. / Mes parents veulent que je fasse des études de médecine. | Mis padres quieren que estudie medicina.
It is important that everyone be on time. / It is important for everyone to be on time. | Es ist wichtig, dass alle pünktlich sind. | Il est important que tout le monde soit à l'heure. | Es importante que todos sean puntuales. / Es importante que todos lleguen a tiempo.
I doubt that he is telling the truth. | Ich bezweifle, dass er die Wahrheit sagt. | Je doute qu'il dise la vérité. | Dudo que esté diciendo la verdad. / Dudo que él diga la verdad.
She speaks slowly so that we can understand her. | Sie spricht langsam, damit wir sie verstehen können. | Elle parle lentement pour que nous puissions la comprendre. | Habla despacio para que podamos entenderla.

# time-clauses
When we arrived, the concert had already started. | Als wir ankamen, hatte das Konzert schon begonnen. / Als wir ankamen, hatte das Konzert bereits angefangen. | Quand nous sommes arrivés, le concert avait déjà commencé. | Cuando llegamos, el concierto ya había empezado. / Cuando llegamos, el concierto ya había comenzado.
The phone rang while I was cooking. | Das Telefon klingelte, während ich kochte. | Le téléphone a sonné pendant que je cuisinais. | El teléfono sonó mientras cocinaba. / Sonó el teléfono mientras yo estaba cocinando.
We will leave as soon as the rain stops. | Wir gehen, sobald der Regen aufhört. / Wir werden aufbrechen, sobald der Regen aufhört. | Nous partirons dès que la pluie s'arrêtera. / Nous partirons dès que la pluie aura cessé. | Saldremos en cuanto deje de llover. / Nos iremos tan pronto como pare la lluvia.
He turned off the light before going to bed. | Er machte das Licht aus, bevor er ins Bett ging. | Il a éteint la lumière avant d'aller se coucher. | Apagó la luz antes de acostarse. / Apagó la luz antes de irse a la cama.

# cause-and-concession
Although she was tired, she kept working. / Although she was tired, she continued to work. | Obwohl sie müde war, arbeitete sie weiter. | Bien que fatiguée, elle a continué à travailler. / Même si elle était fatiguée, elle a continué à travailler. | Aunque estaba cansada, siguió trabajando.
We took a taxi because we had missed the last bus. | Wir nahmen ein Taxi, weil wir den letzten Bus verpasst hatten. / Wir haben ein Taxi genommen, weil wir den letzten Bus verpasst hatten. | Nous avons pris un taxi parce que nous avions raté le dernier bus. | Tomamos un taxi porque habíamos perdido el último autobús.
The more I read, the less I understand. | Je mehr ich lese, desto weniger verstehe ich. | Plus je lis, moins je comprends. | Cuanto más leo, menos entiendo.
Despite the crisis, prices have not risen. / Despite the crisis, prices have not gone up. | Trotz der Krise sind die Preise nicht gestiegen. | Malgré la crise, les prix n'ont pas augmenté. | A pesar de la crisis, los precios no han subido.

# idioms
It is raining cats and dogs. / It's pouring with rain. | Es regnet in Strömen. / Es gießt wie aus Eimern. | Il pleut des cordes. / Il pleut à verse. | Llueve a cántaros. / Está lloviendo a cántaros.
This watch cost me an arm and a leg. / This watch cost me a fortune. | Diese Uhr hat mich ein Vermögen gekostet. | Cette montre m'a coûté les yeux de la tête. / Cette montre m'a coûté un bras. | Este reloj me costó un ojo de la cara.
We killed two birds with one stone. | Wir haben zwei Fliegen mit einer Klappe geschlagen. | Nous avons fait d'une pierre deux coups. | Matamos dos pájaros de un tiro.
That was the straw that broke the camel's back. / That was the last straw. | Das war der Tropfen, der das Fass zum Überlaufen brachte. | C'est la goutte d'eau qui a fait déborder le vase. | Esa fue la gota que colmó el vaso.`;

const FOREIGN = ['German', 'French', 'Spanish'];

/** A row goes from English into each language, and from one of them, in turn, into English. */
function questionsOf(cells: string[], row: number): Question[] {
  const [english, ...foreign] = cells.map((cell) => cell.split(' / '));
  return [
    ...foreign.map((target, column) => ({ input: english[0], target, language: FOREIGN[column] })),
    { input: foreign[row % FOREIGN.length][0], target: english, language: 'English' },
  ];
}

const PATTERNS = writtenPatterns([SIMPLE, TENSED, COMPLEX], questionsOf);

export const translationTask: Task = {
  id: 'translation',
  label: 'Translation',
  description: 'Sentences from English into German, French and Spanish, and back into English.',
  provenance: 'A model-written set, with model-written references.',
  levels: [
    'Everyday phrases and short sentences in the present tense',
    'Tenses, modal verbs, pronouns and comparisons',
    'Subordinate clauses, the passive, the subjunctive and idioms',
  ],
  scorer: 'translation',
  items: datasetOf(PATTERNS),
};
